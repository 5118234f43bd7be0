"""The names of the headers of C, C++ and POSIX, the commonest first."""

# By the share of files that have each in twelve open-source projects, Arm NN not among them.
_USUAL = """
string vector algorithm memory functional type_traits unordered_map map cstdlib sstream mutex
cstdio utility cassert iostream iterator atomic set list cstddef thread cstring fstream cctype
stdio.h string.h condition_variable cstdint chrono exception limits stdexcept stdint.h unistd.h
array sys/types.h time.h ctime complex stdlib.h fcntl.h sys/stat.h iosfwd initializer_list iconv.h
forward_list cmath tuple typeinfo math.h ostream optional unordered_set filesystem float.h assert.h
stack errno.h span random deque ctype.h cerrno limits.h iomanip cstdarg sys/socket.h queue stddef.h
sys/time.h new bitset string_view stdarg.h arpa/inet.h climits ranges netdb.h netinet/in.h
sys/wait.h sys/resource.h variant locale signal.h cinttypes sys/ioctl.h pthread.h numeric regex
strings.h sys/mman.h ios netinet/tcp.h system_error net/if.h dirent.h inttypes.h sys/un.h dlfcn.h
syslog.h compare cwchar wchar.h stdatomic.h sched.h termios.h istream version poll.h
"""
_RARE_IN_CPP = """
any barrier bit ccomplex cfenv cfloat charconv ciso646 clocale codecvt concepts coroutine csetjmp
csignal cstdalign cstdbool ctgmath cuchar cwctype execution expected flat_map flat_set format
future generator latch mdspan memory_resource numbers print ratio scoped_allocator semaphore
shared_mutex source_location spanstream stacktrace stdfloat stop_token streambuf strstream
syncstream typeindex valarray
"""
_RARE_IN_C_AND_POSIX = """
aio.h complex.h cpio.h fenv.h fmtmsg.h fnmatch.h ftw.h glob.h grp.h iso646.h langinfo.h libgen.h
locale.h monetary.h mqueue.h ndbm.h nl_types.h pwd.h regex.h search.h semaphore.h setjmp.h spawn.h
stdalign.h stdbit.h stdbool.h stdckdint.h stdnoreturn.h sys/ipc.h sys/msg.h sys/select.h sys/sem.h
sys/shm.h sys/statvfs.h sys/times.h sys/uio.h sys/utsname.h tar.h tgmath.h threads.h uchar.h
ulimit.h utime.h utmpx.h wctype.h wordexp.h
"""
# Those of C++26 and POSIX 2024.
_NEWEST = """
contracts debugging hazard_pointer hive inplace_vector linalg meta rcu simd text_encoding devctl.h
endian.h libintl.h
"""
_OF_ISO_C = """
assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign
stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath
threads time uchar wchar wctype
"""

ESTABLISHED_HEADERS = (_USUAL + _RARE_IN_CPP + _RARE_IN_C_AND_POSIX).split()
"""Those that are old enough to be worth a guess at an unnamed box of a map."""
STANDARD_HEADERS = [*ESTABLISHED_HEADERS, *_NEWEST.split()]
ISO_HEADERS = frozenset(
    name for name in STANDARD_HEADERS if "." not in name or name[:-2] in _OF_ISO_C.split()
)
"""Those that the standards of C and C++ have, without POSIX's."""

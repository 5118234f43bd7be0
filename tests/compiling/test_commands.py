import json
import os
import shlex
import subprocess

import pytest

from incmap_tui.compiling.adjustments import Adjuster
from incmap_tui.compiling.database import DatabaseEntry, read_database
from incmap_tui.compiling.entry_reader import EntryReader
from incmap_tui.compiling.flags import Flag, sort_flags
from incmap_tui.compiling.path_maps import PathMap
from incmap_tui.compiling.shell_words import already_split, split_command, split_windows_command
from incmap_tui.model.errors import InputError
from incmap_tui.model.settings import Settings


@pytest.fixture
def read_all(tmp_path, monkeypatch):
    """The commands of these entries, and their reader. Each is a command, or one with its file."""
    for name in ("g++", "gcc", "cc", "clang", "arm-none-eabi-gcc", "mpicc", "wrapper", "python3"):
        (tmp_path / name).touch(mode=0o755)
    for name in ("a.cpp", "a.c", "b.c", "a.h", "a.S", "-MD.cpp"):
        (tmp_path / name).touch()
    monkeypatch.setenv("PATH", str(tmp_path))

    def run(*entries, **settings):
        pairs = [(entry, "a.cpp") if isinstance(entry, str) else entry for entry in entries]
        reader = EntryReader(PathMap(), Adjuster(Settings(**settings)))
        read = reader.read(DatabaseEntry(str(tmp_path), f, *split_command(c)) for c, f in pairs)
        return read, reader

    return run


@pytest.fixture
def read(read_all):
    """The one command, or else the cause of the failure."""

    def run(text, file="a.cpp", **settings):
        commands, reader = read_all((text, file), **settings)
        (result,) = commands or [failure.cause for failure in reader.failures]
        return result

    return run


@pytest.mark.parametrize(
    "flags",
    [
        "-o a.o -oa.o --output=a.o --output a.o -MD -MMD -MF a.d -MFa.d -MT x -MJ a.json -MP",
        "-Wp,-MD,a.d -Wp,-MMD,a.d -Xpreprocessor -MD -Xpreprocessor a.d --write-dependencies",
        "-save-temps -save-temps=obj --save-temps --coverage -ftest-coverage -fprofile-arcs",
        "-fstack-usage -fdump-tree-all -fdump-ada-spec -aux-info x -ftime-trace -ftime-trace=t",
        "--serialize-diagnostics x -fopt-info-all=x -fsave-optimization-record -fcallgraph-info",
        "-Xclang -dependency-file -Xclang a.d -Xclang -emit-pch -Xclang -load -Xclang x.so",
        "-fmodules -fmodules-cache-path=c -fmodules-ts -fplugin=x.so -wrapper gdb -gsplit-dwarf",
        "-Wa,-adhln=a.lst -Wl,-Map,m -g3 -fpch-preprocess -P -C -dM -H -fdeps-file=x",
        "-fdiagnostics-format=sarif-file -fproc-stat-report=x -fcrash-diagnostics-dir=x -mllvm -x",
    ],
)
def test_flags_that_write_or_hide_are_dropped(flags):
    assert sort_flags([*flags.split(), "-DKEPT"])[:2] == ([Flag("-D", "KEPT")], [])


def test_flags_that_shape_the_code_are_kept():
    plain = "-std=c++20 -O2 -fPIC -fopenmp -fsanitize=address -march=native -pthread -Wall "
    plain += "-fno-exceptions -nostdinc++ --target=arm -stdlib=libc++ --specs=nano.specs -undef"
    assert sort_flags(plain.split()).kept == list(map(Flag, plain.split()))
    valued = "-Ia -I b -isystemc --include=d -Wp,-DE=1,-UF --sysroot=/g -Xclang -include -Xclang h"
    assert [f"{name} {value}" for name, value in sort_flags(valued.split()).kept] == [
        *("-I a", "-I b", "-isystem c", "-include d", "--sysroot /g", "-D E=1", "-U F"),
        "-include h",
    ]


def test_a_standard_may_be_a_word_of_its_own():
    assert sort_flags(["--std", "c++20"]).kept == [Flag("--std=c++20")]


def test_an_unknown_flag_is_left_out_and_named():
    assert sort_flags(["--write-it-all", "--novel", "x", "-Xclang", "-fodd"])[:2] == (
        [],
        ["--novel", "-fodd"],
    )


@pytest.mark.parametrize(
    "start",
    [
        *("g++", "ccache g++", "A=1 /bin/sccache distcc ./g++", "env B=2 launcher.sh g++"),
        *("nice -n 5 g++", "python3 wrap.py --quiet g++", "mkdir -p obj && g++"),
        *("pump distcc g++", "distcc --scan-includes g++", "ccache compiler_check=content g++"),
        *("ccache g++ --ccache-skip", "taskset -c 0 timeout -s KILL 60 g++", "wrapper -v -- g++"),
        *("rewrapper -inputs a.h g++", "wrapper --log x.txt g++", "env -u CC icecc g++"),
        *("/gone/lib/ccache/g++", "/gone/icecc/bin/g++"),
        "cmake -E __run_co_compile '--tidy=clang-tidy;-p' --source=a.cpp -- g++",
    ],
)
def test_launchers_are_skipped(read, start):
    command = read(f"{start} -DX -c a.cpp && touch x")
    assert (os.path.basename(command.compiler), command.words()[1:]) == (
        "g++",
        ["-D", "X", "a.cpp"],
    )
    assert command.withheld == ()


@pytest.mark.parametrize("launcher", ["distcc", "/usr/bin/icecc", "ccache distcc", "pump distcc"])
@pytest.mark.parametrize("arguments", ["-I tools/gcc -c a.c -o a.o", "a.c -c -I tools/gcc"])
def test_a_launcher_with_no_compiler_means_cc(read, tmp_path, launcher, arguments):
    words = read(f"{launcher} {arguments}", "a.c").words()
    assert words == [str(tmp_path / "cc"), "-I", "tools/gcc", "a.c"]


def test_two_dashes_end_the_flags(read):
    command = read("clang -c -o a.o -- -MD.cpp", "-MD.cpp")
    assert (command.words()[1:], command.withheld) == (["./-MD.cpp"], ())


def test_response_files_are_expanded_before_the_flags_are_sorted(read, tmp_path):
    (tmp_path / "outer").write_text('"-Ia b" @inner')
    (tmp_path / "inner").write_text("-MD\r\n-DX\r\n")
    assert read("arm-none-eabi-gcc @outer a.cpp").flags == (Flag("-I", "a b"), Flag("-D", "X"))
    (tmp_path / "inner").write_text("@outer")
    assert "includes itself" in read("g++ @outer")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cl.exe /c a.cpp", "cl.exe is not supported"),
        ("sh -c make", "needs a shell"),
        ("cd x && g++ a.cpp", "needs a shell"),
        ("g++-99 a.cpp", "g++-99 was not found"),
        ("g++ -c a.cpp `pkg-config --cflags x`", "needs a shell, and none is used: `pkg-config"),
        ('g++ -c a.cpp -DV="$(git describe)"', "needs a shell"),
        ("g++ -c a.cpp -I $SDK/include", "needs a shell"),
        ("g++ -c a.cpp -I$top/include", "needs a shell"),
        ("g++ -c a.cpp -DV=${VERSION}", "needs a shell"),
        ("g++ -c a.cpp -D$MODE", "needs a shell"),
        ("g++ -c a.cpp -o a.o;g++ -DX -c a.cpp", "needs a shell"),
        ("${CXX} -c a.cpp -o a.o", "needs a shell"),
        ("CPATH=$PWD g++ -c a.cpp", "needs a shell"),
        ("bash -c 'g++ -c a.cpp'", "needs a shell"),
        ("g++ -c a.cpp;g++ -DX -c a.cpp", "needs a shell"),
        ("sh ./libtool --mode=compile g++ -c a.cpp", "needs a shell"),
        ("python3 cc.py -c a.cpp -o a.o", "python3 is not known as a compiler"),
        ("python3 cc.py -c a.cpp", "python3 is not known as a compiler"),
        ("ccache -c a.cpp", "ccache is not known as a compiler"),
        ("wrapper a.cpp -o app", "wrapper is not known as a compiler"),
        ("sh -c 'distcc -c a.cpp'", "needs a shell"),
        ("sh -c 'wrapper -c a.cpp'", "needs a shell"),
        ("env -C x g++ -c a.cpp", "needs a shell"),
        ("clang -cc1 -emit-obj a.cpp", "-cc1"),
        ("g++ @none", "response file none: no such file"),
    ],
)
def test_an_unusable_entry_names_its_cause(read, text, cause):
    assert cause in read(text)


@pytest.mark.parametrize(
    "text",
    [
        r"""cc -DA="\"a b\"" '-DB=$x' -DC=\"c\" "-DD=\$d\`" a\ b.c""",
        r"""cc -DE=a"b c"'d e' "" "-DF=\n\\" -DG=\$ a$""",
    ],
)
def test_words_are_split_as_a_real_shell_splits_them(text):
    printed = subprocess.run(["sh", "-c", f"printf '%s\\n' {text}"], capture_output=True, text=True)
    assert split_command(text) == (tuple(printed.stdout.splitlines()), frozenset())


@pytest.mark.parametrize(
    "value",
    [
        *("a|b", "1<<2", "8>>1", "<h.h>", "a&&b", "a||b", "a;b", "(a&1)", "p->x", "a;", "&x"),
        *("a$b", "$ORIGIN/lib", "it's", "a`b", "a#b*?~"),
    ],
)
def test_a_macros_value_may_hold_what_is_special_to_a_shell(read, value):
    expected = (Flag("-D", f"X={value}"), Flag("-I", "inc"))
    assert read(f"g++ -DX={value} -Iinc -c a.cpp").flags == expected
    assert read(f"g++ -D X={value} a.cpp -c -Iinc").flags == expected
    assert read(f"g++ -c a.cpp -DX={value}").flags == expected[:1]


def test_any_flags_value_may_hold_an_operator(read):
    assert read("g++ -o x&y.o -Wl,-soname,a;b.so -Ia$b -c a.cpp").flags == (Flag("-I", "a$b"),)


def test_two_apostrophes_make_no_quotation():
    assert split_command("cc -DA=it's -DB=isn't").words == ("cc", "-DA=it's", "-DB=isn't")
    assert split_command("cc -I'my dir'sub").words == ("cc", "-Imy dirsub")


@pytest.mark.parametrize(
    "ending",
    ["-o a.o;rm b.c", "-o a.o&&rm b.c", "-DX=1; rm b.c", "-o a.o|tee b.c", "-Ix;/bin/rm b.c"],
)
def test_an_operator_needs_no_space_before_it(read, ending):
    assert read(f"g++ -c a.cpp {ending}").file == "a.cpp"


@pytest.mark.parametrize("name", ["R&D", "a;b", "a|b", "$HOME", "${x}", "bob's", "a<b>", "`x`"])
@pytest.mark.parametrize("is_here", [True, False])
def test_a_path_may_hold_what_is_special_to_a_shell(tmp_path, name, is_here):
    """A path is known by being on the disk, or else by the name of the entry's own file."""
    file = "a.c" if is_here else f"{name}/a.c"
    if is_here:
        (tmp_path / name).mkdir()
    words = ["cc", f"-I{name}", "-isystem", name, "-c", file]
    forms = [{"command": " ".join(words)}, {"command": shlex.join(words)}, {"arguments": words}]
    for form in forms:
        (tmp_path / "db.json").write_text(json.dumps([{"file": file} | form]))
        (entry,) = read_database(str(tmp_path / "db.json")).entries
        assert (list(entry.words), entry.substituted) == (words, set())


def test_a_dollar_as_cmake_writes_it(read):
    for text in (r'-DP="\"\$$ORIGIN/lib\""', r"-DP=\"\$$ORIGIN/lib\""):
        assert read(f"g++ {text} -c a.cpp").flags == (Flag("-D", 'P="$ORIGIN/lib"'),)


def test_what_a_shell_would_put_in_an_output_does_not_matter(read):
    assert read("g++ -Wl,-rpath,$ORIGIN -o $OUT/a.o -c a.cpp 2>&1 >$LOG").flags == ()


def test_a_substitution_that_was_split_into_arguments():
    words = ["cc", "-DA=$(x)", "`pkg-config", "x`", "-I${top}/inc", "$CFLAGS", "a$b.c"]
    assert already_split(words).substituted == set(words[2:6])


def test_a_windows_command():
    text = r"""C:\bin\g++.exe -DA=\"a\" -I"C:\a b\\" "D:\x y\a.cpp" """
    words = r"C:\bin\g++.exe", '-DA="a"', "-IC:\\a b\\", r"D:\x y\a.cpp"
    assert split_windows_command(text).words == words


@pytest.mark.parametrize(
    ("text", "file"),
    [
        ("gcc -shared a.o b.o -o l.so", "a.o"),
        ("gcc a.o -o app", "a.c"),
        (": && gcc a.o -o app && :", "a.o"),
        ("gcc @missing.rsp", "a.o"),
        ("ar qc l.a a.o", "a.o"),
        ("", "a.c"),
        ("clang-tidy-14 a.c -- -I. && touch ok", "a.c"),
        ("clang-scan-deps -format=p1689 -- clang -c a.c -o a.o", "a.c"),
        ("cd build && clang-format -i b.c", "b.c"),
        ("PYTHONPATH=. python3 gen.py b.c > out", "b.c"),
        ("wrapper --check -I. a.c", "a.c"),
        ("wrapper -c rules.cfg b.c", "b.c"),
        ("wrapper -I. a.h", "a.h"),
        ("cp a.h out/a.h", "a.h"),
        ("wc -c b.c", "b.c"),
        ("sh -c 'wc -c b.c'", "b.c"),
        ("nice wc -c b.c", "b.c"),
        ("wrapper b.c -o made.c", "b.c"),
        ("clang -cc1 -main-file-name a.c -o /tmp/a.o -x c a.c", "a.c"),
        ("/usr/lib/gcc/cc1 -quiet a.c -o a.s", "a.c"),
        ("gcc -MM a.c", "a.c"),
        ("clang --analyze a.c", "a.c"),
        ("gcc -c plain.s", "plain.s"),
        ("rustc --emit obj a.rs -o a.o", "a.rs"),
    ],
)
def test_a_step_that_compiles_nothing_is_passed_over(read_all, text, file):
    commands, reader = read_all(("gcc -DREAL -c a.c", "a.c"), (text, file))
    assert [command.flags for command in commands] == [(Flag("-D", "REAL"),)]
    assert (reader.failures, reader.unknown_flags, len(reader.skipped)) == ([], set(), 1)


@pytest.mark.parametrize("text", ["mpicc a.c -o app", "wrapper -c a.c -o host/a.o"])
def test_a_second_compiler_of_a_file_counts(read_all, text):
    assert len(read_all(("gcc -c a.c", "a.c"), (text, "a.c"))[0]) == 2


def test_the_command_says_what_is_compiled(read_all, tmp_path):
    def files(*entries):
        return [(command.file, command.value_of("-x")) for command in read_all(*entries)[0]]

    assert files(("gcc -c b.c", "a.c"), ("gcc -c b.c", "a.h")) == [("b.c", None)]
    both = "gcc -include a.h -x c++ a.c -x none b.c a.h -o app"
    assert files((both, "a.c"), (both, "b.c")) == [("a.c", "c++"), ("b.c", None)]
    assert files(("gcc -c ../sandbox/a.c", "a.c")) == [("a.c", None)]


@pytest.mark.parametrize(
    ("text", "file", "content"),
    [
        ("windres -Iinc app.rc -o app.o", "app.rc", '#include "ids.h"'),
        ("gfortran -Iinc -c m.F90", "m.F90", '#  include "config.h"'),
        ("nasm -Iinc x.asm", "x.asm", '%include "config.h"'),
        ("nvcc -Iinc -c k.cu", "k.cu", ""),
    ],
)
def test_another_language_that_may_read_a_header_is_a_failure(
    read_all, tmp_path, text, file, content
):
    (tmp_path / file).write_text(content)
    (failure,) = read_all((text, file))[1].failures
    assert (failure.source, failure.paths) == (str(tmp_path / file), (str(tmp_path / "inc"),))
    (tmp_path / file).write_text("nothing")
    assert len(read_all((text, file))[1].failures) == file.endswith(".cu")


@pytest.mark.parametrize(
    ("pattern", "left"),
    [
        ("-DA", "-DAB -march=x -arch arm"),
        ("-march", "-D A=1 -DAB -arch arm"),
        ("-arch", "-D A=1 -DAB -march=x"),
        ("-*arch*", "-D A=1 -DAB"),
    ],
)
def test_dropping_a_flag(read, pattern, left):
    command = read("g++ -D A=1 -DAB -march=x -arch arm -c a.cpp", drop_flags=[pattern])
    assert command == read(f"g++ {left} -c a.cpp")


def test_adding_flags(read, tmp_path):
    os.mkdir("near")
    added = ["-std=c++17", "-isystem", "near", "-DX=a b", "-o x"]
    rest = Flag("-isystem", os.path.abspath("near")), Flag("-D", "X=a b")
    assert read("g++ -c a.cpp", add_flags=added).flags == (Flag("-std=c++17"), *rest)
    assert read("gcc -c a.c", "a.c", add_flags=added).flags == rest


def test_another_compiler_stands_in_for_those_that_are_missing(read_all):
    def run(*entries):
        commands = read_all(*entries, compiler="clang")[0]
        return [(os.path.basename(c.compiler), c.value_of("-x")) for c in commands]

    here, gone = ("gcc -c a.c", "a.c"), ("/opt/x/g++ -c b.c", "b.c")
    assert run(here, gone) == [("gcc", None), ("clang", "c++")]
    assert run(here) == [("clang", "c")]


def test_a_file_name_is_never_taken_for_a_flag(read):
    assert read("g++ -c", "-MD.cpp").words()[-1] == "./-MD.cpp"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_database_keeps_its_good_entries(tmp_path, encoding):
    good = {"directory": "sub", "file": "a.c", "command": 'cc "-DX=a b" -c a.c'}
    path = tmp_path / "db.json"
    path.write_text(
        json.dumps([good, 3, good, {"file": "b.c"}], indent=1), encoding, newline="\r\n"
    )
    _, entries, unreadable = read_database(str(path))
    assert entries == [DatabaseEntry(str(tmp_path / "sub"), "a.c", ("cc", "-DX=a b", "-c", "a.c"))]
    assert [cause[:7] for cause in unreadable] == ["entry 2", "entry 4"]


@pytest.mark.parametrize("form", ["A,\nB,\n", "[\nA,\nB,\n]", "[A]\n[B]", "A\nB"])
def test_fragments_and_joined_databases(tmp_path, form):
    a, b = (json.dumps({"file": name, "arguments": ["cc", name]}) for name in ("a.c", "b.c"))
    (tmp_path / "db.json").write_text(form.replace("A", a).replace("B", b))
    assert [entry.file for entry in read_database(str(tmp_path / "db.json"))[1]] == ["a.c", "b.c"]


@pytest.mark.parametrize(
    ("text", "cause"), [("[{", "invalid JSON"), ("{}", "a JSON list"), ("[]", "no entries")]
)
def test_a_bad_database_names_its_cause(tmp_path, text, cause):
    (tmp_path / "db.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_database(str(tmp_path / "db.json"))

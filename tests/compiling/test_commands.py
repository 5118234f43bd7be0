import json
import os

import pytest

from incmap_tui.compiling.commands import CommandReader, NotASource, Unusable
from incmap_tui.compiling.database import DatabaseEntry, read_database
from incmap_tui.compiling.flags import Flag, sort_flags
from incmap_tui.model.errors import InputError


@pytest.fixture
def read(tmp_path, monkeypatch):
    for name in ("g++", "arm-none-eabi-gcc"):
        (tmp_path / name).touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    return lambda text, file="a.cpp": CommandReader().read(
        DatabaseEntry(str(tmp_path), file, tuple(text.split()))
    )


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
        "-Wa,-adhln=a.lst -Wl,-Map,m -g3 -fpch-preprocess -P -C -dM -H -flto -fdeps-file=x",
        "-fdiagnostics-format=sarif-file -fproc-stat-report=x -fcrash-diagnostics-dir=x -mllvm -x",
    ],
)
def test_flags_that_write_or_hide_are_dropped(flags):
    assert sort_flags([*flags.split(), "-DKEPT"]) == ([Flag("-D", "KEPT")], [])


def test_flags_that_shape_the_code_are_kept():
    plain = "-std=c++20 -O2 -fPIC -fopenmp -fsanitize=address -march=native -pthread -Wall "
    plain += "-fno-exceptions -nostdinc++ --target=arm -stdlib=libc++ --specs=nano.specs -undef"
    assert sort_flags(plain.split()).kept == list(map(Flag, plain.split()))
    valued = "-Ia -I b -isystemc --include=d -Wp,-DE=1,-UF --sysroot=/g -Xclang -include -Xclang h"
    assert [f"{name} {value}" for name, value in sort_flags(valued.split()).kept] == [
        *("-I a", "-I b", "-isystem c", "-include d", "-D E=1", "-U F", "--sysroot /g"),
        "-include h",
    ]


def test_a_standard_may_be_a_word_of_its_own():
    assert sort_flags(["--std", "c++20"]).kept == [Flag("--std=c++20")]


def test_an_unknown_flag_is_left_out_and_named():
    assert sort_flags(["--write-it-all", "--novel", "x", "-Xclang", "-fodd"]) == (
        [],
        ["--novel", "-fodd"],
    )


@pytest.mark.parametrize(
    "start", ["g++", "ccache g++", "A=1 /bin/sccache distcc ./g++", "env B=2 launcher.sh g++"]
)
def test_launchers_are_skipped(read, start):
    command = read(f"{start} -DX -c a.cpp && touch x")
    assert (os.path.basename(command.compiler), command.words()[1:]) == (
        "g++",
        ["-D", "X", "a.cpp"],
    )


def test_response_files_are_expanded_before_the_flags_are_sorted(read, tmp_path):
    (tmp_path / "outer").write_text('"-Ia b" @inner')
    (tmp_path / "inner").write_text("-MD\r\n-DX\r\n")
    assert read("arm-none-eabi-gcc @outer a.cpp").flags == (Flag("-I", "a b"), Flag("-D", "X"))
    (tmp_path / "inner").write_text("@outer")
    with pytest.raises(Unusable, match="includes itself"):
        read("g++ @outer")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cl.exe /c a.cpp", "cl.exe is not supported"),
        ("sh -c make", "needs a shell"),
        ("cd x && g++ a.cpp", "needs a shell"),
        ("g++-99 a.cpp", "g\\+\\+-99 was not found"),
        ("g++ @none", "response file none: no such file"),
    ],
)
def test_an_unusable_entry_names_its_cause(read, text, cause):
    with pytest.raises(Unusable, match=cause):
        read(text)


def test_assembly_and_precompiled_headers_are_no_sources(read):
    for text, file in (("g++ -c a.S", "a.S"), ("g++ -x c++-header pch.cxx", "pch.cxx")):
        with pytest.raises(NotASource):
            read(text, file)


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


@pytest.mark.parametrize(
    ("text", "cause"), [("[{", "invalid JSON"), ("{}", "a JSON list"), ("[]", "no entries")]
)
def test_a_bad_database_names_its_cause(tmp_path, text, cause):
    (tmp_path / "db.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_database(str(tmp_path / "db.json"))

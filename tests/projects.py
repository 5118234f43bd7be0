"""Small C and C++ projects with a compile database, and what their compilers say of them."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

C_COMPILERS = {"g++": "gcc", "clang++": "clang"}
GUARD = "#pragma once\n"
gcc_only = pytest.mark.parametrize("project", ["g++"], indirect=True)
clang_only = pytest.mark.parametrize("project", ["clang++"], indirect=True)


def require(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


class Project:
    def __init__(self, folder, compiler):
        require(compiler)
        self.top, self.compiler = folder, compiler
        self.build = folder / "build"
        self.entries = {}
        (folder / ".git").mkdir(parents=True)

    def write(self, files):
        for name, text in files.items():
            path = self.top / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return self

    def script(self, name, text):
        path = self.top.parent / name
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return str(path)

    def logging_compiler(self):
        """Returns a function that gives the files compiled since it was last called."""
        log = self.top.parent / "log"
        self.compiler = self.script("wrapped", f'echo "$@" >> {log}; exec {self.compiler} "$@"')

        def take():
            text = log.read_text() if log.exists() else ""
            log.write_text("")
            return sorted(os.path.basename(line.split()[-1]) for line in text.splitlines())

        return take

    def add_entry(self, build="build", **fields):
        folder = self.top / build
        folder.mkdir(exist_ok=True)
        self.entries.setdefault(build, []).append({"directory": str(folder), **fields})
        (folder / "compile_commands.json").write_text(json.dumps(self.entries[build]))
        return self

    def compile(self, sources, flags="-O2", build="build", compiler=None):
        for source in sources.split():
            default = C_COMPILERS[self.compiler] if source.endswith(".c") else self.compiler
            output = f"{len(self.entries.get(build, ()))}.o"
            words = [compiler or default, f"-I{self.top}", *flags.split(), "-o", output]
            file = str(self.top / source)
            self.add_entry(build, file=file, arguments=[*words, "-c", file])
        return self

    def _run(self, entry, *flags):
        words = entry["arguments"]
        place = words.index("-o")
        command = [*words[:place], *flags, entry["file"]]
        return subprocess.run(command, cwd=entry["directory"], capture_output=True, check=True)

    def headers_by_compiler(self, entry):
        names = self._run(entry, "-M").stdout.decode().replace("\\\n", " ").split()[2:]
        return {os.path.realpath(os.path.join(entry["directory"], name)) for name in names}

    def real_bytes(self):
        outputs = (self._run(entry, "-E", "-P").stdout for entry in self.entries["build"])
        return sum(len(re.sub(rb"\s", b"", output)) for output in outputs)

    def check_that_it_compiles(self):
        for entry in self.entries["build"]:
            self._run(entry, "-fsyntax-only")

    def state(self):
        """Changes if anything in the project is written, even if it is removed again."""
        paths = [self.top, *self.top.rglob("*")]
        return {path: (path.lstat().st_ctime_ns, path.lstat().st_size) for path in paths}


def through_hub(project, target, code, flags="-O2", source="m.cpp", before=""):
    """The source file includes hub.h, which includes the target and does not use it."""
    files = {"hub.h": GUARD + '#include "t.h"\nint hub(void);\n', "t.h": GUARD + target}
    project.write(files | {source: f'{before}#include "hub.h"\n{code}\n'}).compile(source, flags)


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    try:
        return stat.read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def hanging_compiler(project, unless=""):
    """Its path, and a function that waits for the ids of the children that it has started."""
    record = project.top.parent / "children"
    passes = f'case "$*" in {unless}) exec {project.compiler} "$@";; esac\n' if unless else ""
    path = project.script("hanging", f"{passes}sleep 300 & echo $! >> {record}; wait")
    return path, lambda: wait_until(lambda: record.exists() and record.read_text().split())


def seconds_by_bytes(timer, scans, **_):
    """In place of `ParseTimer.header_seconds`."""
    return {file.path: file.bytes / 1000 for scan in scans for file in scan.files[1:]}


def weighty_header(name, text=""):
    """It is quick to compile, in C too, but `seconds_by_bytes` makes it worth precompiling."""
    return f"{GUARD}{text}\n" + "".join(f"struct {name}{n} {{ int a; }};\n" for n in range(40))

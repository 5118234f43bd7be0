"""Compiles source files with a precompiled header and without, in a temporary folder."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import count
from typing import NamedTuple, TypeVar

from incmap_tui.compiling.messages import first_error
from incmap_tui.compiling.processes import Job, Result, Runner
from incmap_tui.compiling.scans import Scan
from incmap_tui.model.errors import FormatError
from incmap_tui.model.pch import BuildSystem, PchHeader, include_lines
from incmap_tui.model.progress import Progress
from incmap_tui.proving.objects import ObjectCode, read_object
from incmap_tui.proving.targets import CompileMode, CompileTarget, command_of, flags_for

T = TypeVar("T")

_FIRST_CLANG_TO_INSTANTIATE = 11
_LINE_OF_LIST = re.compile(r"/incmap_pch\.h:(\d+)")


class Precompiled(NamedTuple):
    flags: tuple[str, ...] = ()  # that give it to a compiler
    seconds: float = 0.0


class CannotPrecompile(FormatError):
    def __init__(self, cause: str, header: PchHeader | None) -> None:
        super().__init__(cause)
        self.header = header  # the one that is at fault, if the compiler shows it


class Measurement(NamedTuple):
    seconds: float
    code: ObjectCode | None
    error: str = ""


class PchCompilation(NamedTuple):
    scan: Scan
    precompiled: Precompiled = Precompiled()


def _error_of(result: Result) -> str:
    if result.abort_cause or result.code:
        return result.abort_cause or first_error(result.messages, result.code)
    return ""


def _job(scan: Scan, flags: Sequence[str], file: str = "") -> Job:
    target = CompileTarget(scan)
    command = command_of(target, "")
    words = command._replace(file=file or command.file).words(
        *flags_for(target, CompileMode(), ""), *flags
    )
    return Job(words, command.directory, command.variables)


def _text_of(header: PchHeader) -> list[str]:
    return list(include_lines([header], lambda path: path))


def _header_at_fault(headers: Sequence[PchHeader], messages: str) -> PchHeader | None:
    header_of_line = [header for header in headers for _ in _text_of(header)]
    line = _LINE_OF_LIST.search(messages)
    return header_of_line[min(int(line[1]), len(header_of_line)) - 1] if line else None


class PchCompiler:
    def __init__(self, runner: Runner, scratch: str, progress: Progress) -> None:
        self._runner, self._scratch, self._progress = runner, scratch, progress
        self._numbers = count()

    def run(self, step: str, jobs: Mapping[T, Job]) -> Iterator[tuple[T, Result]]:
        def on_tick(done: int) -> None:
            self._progress(step, done, len(jobs))

        with closing(self._runner.run(jobs, on_tick)) as results:
            yield from results

    def _write_list(self, headers: Sequence[PchHeader]) -> str:
        folder = f"{self._scratch}/pch{next(self._numbers)}"
        os.mkdir(folder)
        with open(f"{folder}/incmap_pch.h", "wb") as file:
            for header in headers:
                file.writelines(os.fsencode(f"{line}\n") for line in _text_of(header))
        return file.name

    def precompile(
        self, scan: Scan, headers: Sequence[PchHeader], system: BuildSystem
    ) -> Precompiled:
        """Precompile as the build system would for this scan. Raises `CannotPrecompile`."""
        header = self._write_list(headers)
        output = header + (".gch" if scan.is_gcc else ".pch")
        making = ["-x", f"{scan.command.language}-header", "-o", output]
        flags: tuple[str, ...] = ("-Winvalid-pch", "-Werror=invalid-pch", "-include", header)
        if not scan.is_gcc:
            flags = ("-include-pch", output)
            version = int(re.findall(r"\d+", scan.compiler)[0])
            if system == BuildSystem.CMAKE and version >= _FIRST_CLANG_TO_INSTANTIATE:
                making.append("-fpch-instantiate-templates")
        ((_, result),) = self.run("Precompiling", {header: _job(scan, making, header)})
        if error := _error_of(result):
            raise CannotPrecompile(error, _header_at_fault(headers, result.messages))
        return Precompiled(flags, result.seconds)

    def _measurement(self, scan: Scan, result: Result, output: str) -> Measurement:
        if error := _error_of(result):
            return Measurement(result.seconds, None, error)
        with open(output, "rb") as file:
            code = read_object(file.read(), keeps_unused=CompileTarget(scan).keeps_unused)
        os.remove(output)
        return Measurement(result.seconds, code)

    def compile(self, compilations: Sequence[PchCompilation]) -> dict[PchCompilation, Measurement]:
        outputs = {each: f"{self._scratch}/{next(self._numbers)}.o" for each in compilations}
        jobs = {
            each: _job(each.scan, [*each.precompiled.flags, "-o", output])
            for each, output in outputs.items()
        }
        results = self.run("Compiling with and without", jobs)
        return {
            each: self._measurement(each.scan, result, outputs[each]) for each, result in results
        }

    def code_of_headers(self, scan: Scan, headers: Sequence[PchHeader]) -> str:
        """Give a digest of what headers put in an object file by merely being included."""
        header = self._write_list(headers)
        flags = ["-w", "-x", scan.command.language, "-o", header + ".o"]
        ((_, result),) = self.run("Checking the headers", {header: _job(scan, flags, header)})
        code = self._measurement(scan, result, header + ".o").code
        return code.digest if code else ""

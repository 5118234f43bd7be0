"""Runs many compilers at once, and sees that none outlives its caller."""

import os
import resource
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, NamedTuple, TypeVar

from incmap_tui.compiling.messages import machine_fault
from incmap_tui.compiling.scratch import uninterrupted
from incmap_tui.storage.files import cause_of

T = TypeVar("T")

MAX_OUTPUT_BYTES = 512 * 1024 * 1024
_MAX_MESSAGE_BYTES = 2 * 1024 * 1024
_TICK = 0.1  # seconds
# With these a compiler writes files, or takes flags that are not in its command.
_UNSAFE_VARIABLES = (
    *("DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES", "GCC_COMPARE_DEBUG", "CCC_OVERRIDE_OPTIONS"),
    *("CC_PRINT_", "CC_LOG_"),
)
_OWN_VARIABLES = {"LC_ALL": "C", "CCACHE_DISABLE": "1", "SOURCE_DATE_EPOCH": "0"}


class Job(NamedTuple):
    words: list[str]
    directory: str
    variables: tuple[tuple[str, str], ...] = ()


class Result(NamedTuple):
    """A result is what one run of a compiler gave."""

    code: int
    output: bytes = b""
    messages: str = ""
    abort_cause: str = ""  # why it gave no verdict: it hung, crashed or ran out of something
    seconds: float = 0.0  # of CPU time
    # Each pair is the length of the messages so far, and the seconds since the compiler started.
    # The last pair marks the end of the messages.
    message_times: Sequence[tuple[int, float]] = ()


@dataclass(eq=False)
class _Running:
    process: "subprocess.Popen[bytes]"
    output: IO[bytes]  # a file, so that the compiler never waits for its reader
    started: float
    messages: bytearray = field(default_factory=bytearray)
    message_times: list[tuple[int, float]] = field(default_factory=list)
    closed_stderr: bool = False

    def end(self) -> int:
        """Kill the compiler's whole process group, as it has children. Return its exit code."""
        with suppress(OSError):
            os.killpg(self.process.pid, signal.SIGKILL)
        return self.process.wait()


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _cpu_time_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Runner:
    """A runner runs jobs in parallel, with limits on their time and their output."""

    def __init__(self, scratch: str, timeout: float, jobs: int | None = None) -> None:
        """`jobs` compilers run at once; by default, one for each core."""
        self._scratch, self._timeout, self._jobs = scratch, timeout, jobs
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_UNSAFE_VARIABLES)}
        self._environment = inherited | _OWN_VARIABLES | {"TMPDIR": scratch}

    def _start(self, job: Job) -> _Running:
        output = tempfile.TemporaryFile(dir=self._scratch)  # noqa: SIM115
        try:
            process = subprocess.Popen(
                job.words,
                cwd=job.directory,
                env=self._environment | dict(job.variables),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError:
            output.close()
            raise
        return _Running(process, output, time.monotonic())

    def _result_if_over(self, running: _Running) -> Result | None:
        if os.fstat(running.output.fileno()).st_size > MAX_OUTPUT_BYTES:
            cause = f"the compiler wrote over the limit of {MAX_OUTPUT_BYTES >> 20} MB"
            return Result(running.end(), abort_cause=cause)
        used_before = _cpu_time_of_children()  # a child's time is added when it is waited for
        if running.closed_stderr:
            with suppress(subprocess.TimeoutExpired):
                running.process.wait(_TICK)
        if running.closed_stderr and running.process.returncode is not None:
            code = running.process.returncode
            running.output.seek(0)
            messages = os.fsdecode(bytes(running.messages))
            cause = ""
            if code < 0:
                cause = f"the compiler ended by signal {-code}"
            elif code:
                cause = machine_fault(messages)
            seconds = _cpu_time_of_children() - used_before
            output = running.output.read()
            return Result(code, output, messages, cause, seconds, running.message_times)
        if time.monotonic() > running.started + self._timeout:
            cause = f"the compiler timed out after {self._timeout:g} s (--timeout)"
            return Result(running.end(), abort_cause=cause)
        return None

    def run(
        self, jobs: Mapping[T, Job], on_tick: Callable[[int], None], spare: int = 0
    ) -> Generator[tuple[T, Result], None, None]:
        """Yield each job's result as it comes. Closing the generator ends every compiler.

        `on_tick` gets the number of jobs that are done, and may raise. `spare` is how many
        compilers to run beyond the number of cores, to keep the cores busy while the caller reads a
        result.
        """
        waiting = list(reversed(list(jobs)))  # they are taken from the end
        most_at_once = self._jobs or usable_cores() + spare
        active: dict[T, _Running] = {}
        finished: list[tuple[T, Result]] = []
        with selectors.DefaultSelector() as selector:
            try:
                while waiting or active or finished:
                    while waiting and len(active) < most_at_once:
                        key = waiting.pop()
                        try:
                            with uninterrupted():
                                active[key] = running = self._start(jobs[key])
                        except OSError as error:
                            cause = f"{jobs[key].words[0]} cannot be started: {cause_of(error)}"
                            finished.append((key, Result(127, abort_cause=cause)))
                        else:
                            assert running.process.stderr is not None
                            selector.register(running.process.stderr, selectors.EVENT_READ, running)
                    if finished:
                        yield finished.pop(0)
                    on_tick(len(jobs) - len(waiting) - len(active))
                    _read_messages(selector, _TICK if active and not finished else 0)
                    for key, running in list(active.items()):
                        if result := self._result_if_over(running):
                            _release(selector, active.pop(key))
                            finished.append((key, result))
            finally:
                with uninterrupted():
                    for running in active.values():
                        running.end()
                        _release(selector, running)


def _read_messages(selector: selectors.BaseSelector, wait: float) -> None:
    while ready := selector.select(wait):
        for key, _ in ready:
            running = key.data
            data = os.read(key.fd, 1 << 16)
            if len(running.messages) < _MAX_MESSAGE_BYTES:
                moment = time.monotonic() - running.started
                running.message_times.append((len(running.messages) + len(data), moment))
            if not data:
                selector.unregister(key.fileobj)
                running.closed_stderr = True
            elif len(running.messages) < _MAX_MESSAGE_BYTES:
                running.messages += data
            else:
                return  # a compiler that never stops printing must still meet its deadline
        wait = 0


def _release(selector: selectors.BaseSelector, running: _Running) -> None:
    assert running.process.stderr is not None
    with suppress(KeyError):
        selector.unregister(running.process.stderr)
    running.process.stderr.close()
    running.output.close()

"""The forecast, stopping and going on, `--jobs`, and compiling on other machines."""

import os
import signal
import socket
import subprocess

import pytest

from incmap_tui.proving.forecast import Forecast
from projects import GUARD, require, wait_until
from support import BIN

FILES = {
    "hub.h": GUARD + '#include "t.h"\n#include "on.h"\n#include "u.h"\nint hub(U);\n',
    "t.h": "int unused(void);\n",
    "on.h": "#define ON\nint unused_too(void);\n",
    "u.h": "typedef int U;\n",
}
CODE = '#include "hub.h"\nint f(void) {\n#ifdef ON\nreturn hub(1);\n#endif\nreturn 0; }\n'


def some_sources(project, count, compiler=None):
    names = [f"s{number}.c" for number in range(count)]
    project.write(FILES | dict.fromkeys(names, CODE)).compile(" ".join(names), compiler=compiler)


def test_it_says_how_long_it_will_take_unless_all_is_known(gcc_project, incmap):
    some_sources(gcc_project, 2)
    for options in ((), ("--patch", "--moves")):
        assert "will take about" in incmap("prove", "--build", gcc_project.build, *options).err
        assert "will take" not in incmap("prove", "--build", gcc_project.build, *options).err


def test_the_time_left_follows_the_real_pace(monkeypatch):
    now, steps = [0.0], []
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    forecast = Forecast(lambda step, *_: steps.append(step), steps.append)
    forecast.start(600, 4)
    forecast("Compiling", 0, 0)
    now[0], forecast.share_done = 5400, 0.9
    forecast("Compiling", 0, 0)
    assert steps == [
        "This will take about 10 min in all, with 4 compilers at once (--jobs).",
        "About 10 min left: Compiling",
        "About 9 min left: Compiling",
    ]


def test_an_interrupted_run_goes_on_from_there(gcc_project, answer):
    log, stop = gcc_project.top.parent / "log", gcc_project.top.parent / "stop"
    script = f"""case "$*" in *" -c "*)
        if [ -e {stop} ] && [ $(wc -l < {log}) = 15 ]; then rm {stop}; sleep 300; fi
        echo >> {log};; esac; exec gcc "$@" """
    some_sources(gcc_project, 12, gcc_project.script("counting", script))
    gcc_project.write({"hub.h": '#include "t.h"\n#define ON\nint hub(int);\n'})
    log.touch()
    stop.touch()
    command = ["prove", "--build", gcc_project.build, "--patch", "--jobs", "1"]
    with subprocess.Popen([BIN / "incmap", *command]) as process:
        wait_until(lambda: not stop.exists())
        process.send_signal(signal.SIGINT)
    assert (process.returncode, "t.h" in answer(*command)["patch"]) == (130, True)
    assert log.read_text().count("\n") == 24


@pytest.mark.parametrize("command", [["top"], ["prove"], ["top", "--weight", "seconds"]])
def test_one_job_is_one_compiler_at_a_time(gcc_project, answer, command):
    busy, clash = gcc_project.top.parent / "busy", gcc_project.top.parent / "clash"
    script = f'mkdir {busy} || touch {clash}; gcc "$@"; code=$?; rmdir {busy}; exit $code'
    some_sources(gcc_project, 3, gcc_project.script("alone", script))
    answer(*command, "--build", gcc_project.build, "--jobs", "1")
    assert not clash.exists()


@pytest.fixture
def verdicts(gcc_project, answer):
    some_sources(gcc_project, 2)

    def run(*more):
        proved = answer("prove", "--build", gcc_project.build, "--no-cache", "--patch", *more)
        return proved["patch"], [(p["target"], p["verdict"], p["reason"]) for p in proved["proofs"]]

    return run


def test_a_real_distccd_does_the_work_and_its_death_changes_nothing(
    verdicts, tmp_path, monkeypatch
):
    require("distccd")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("DISTCC_HOSTS", f"127.0.0.1:{port}")
    monkeypatch.setenv("DISTCC_DIR", str(tmp_path))
    monkeypatch.setenv("DISTCC_FALLBACK", "0")
    log, local = tmp_path / "distccd.log", verdicts()
    where = "--listen", "127.0.0.1", "--allow", "127.0.0.1", "--port", str(port)
    command = ["distccd", "--daemon", "--no-detach", "--log-stderr", "--log-level", "info", *where]
    # As root it takes another user, who may not write to ours.
    environment = os.environ | {"TMPDIR": "/tmp"}
    with open(log, "w") as file:
        server = subprocess.Popen(command, stderr=file, env=environment, start_new_session=True)
    try:
        wait_until(lambda: "listening on" in log.read_text())
        assert verdicts("--launcher", "distcc") == local
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()
    assert log.read_text().count("COMPILE_OK") >= 4
    assert verdicts("--launcher", "distcc") == local


@pytest.mark.parametrize(
    "fault",
    [
        'echo "../s0.c:1:1: error: lost the host" >&2; exit 1',
        "exit 0",
        '"$@"; while [ "$1" != -o ]; do shift; done; truncate -s 16 "$2"',
        'grep -q t.h ../hub.h || set -- "$@" -O0; exec "$@"',
    ],
)
def test_a_faulty_host_gives_no_verdict(gcc_project, verdicts, fault):
    assert verdicts("--launcher", gcc_project.script("launcher", fault)) == verdicts()


def test_a_launcher_that_is_not_there(incmap):
    assert "no program 'nowhere'" in incmap("prove", "--launcher", "nowhere").err

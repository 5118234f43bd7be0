"""Pipes and closed streams, with the real command in a shell."""

import os
import subprocess

import pytest

from support import BIN, DEMO

FAILING_CHECK = "incmap check --demo --forbid 'core/*' 'report/*'"


def shell(script):
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "DEMO": str(DEMO)}
    return subprocess.run(["bash", "-c", script], env=env, capture_output=True, text=True)


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    ("command", "code"),
    [(FAILING_CHECK, 1), (f"{FAILING_CHECK} --json", 1), ("incmap export --demo", 0)],
)
def test_a_closed_pipe_does_not_change_the_verdict(command, code, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "PYTHONUNBUFFERED": unbuffered}
    result = subprocess.run(["bash", "-c", command], env=env, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (code, b"")


@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&-", ">&- 2>&- <&-"])
@pytest.mark.parametrize(
    ("command", "code"),
    [(FAILING_CHECK, 1), ("incmap deps nothing.h --demo", 2), ("incmap-tui --demo", 0)],
)
def test_closed_streams_give_no_traceback(command, code, closed):
    result = shell(f"{command} {closed}")
    assert (result.returncode, "Traceback" in result.stderr) == (code, False)


def test_a_full_disk_is_an_error():
    result = shell("incmap export --demo > /dev/full")
    assert result.returncode == 2
    assert result.stderr == "incmap: standard output: no space left on device\n"


def test_a_baseline_and_a_map_may_come_from_a_pipe():
    less = "incmap export --demo --exclude dashboard.h"
    result = shell(f"incmap check --demo --max-growth 0 --baseline <(sleep 2.5; {less})")
    assert (result.returncode, "the total grew" in result.stdout) == (1, True)
    assert "Files: 1 added" in shell(f"incmap diff <({less}) <(incmap export --demo)").stdout
    assert "app/main.cpp includes" in shell("incmap layers <(cat $DEMO/main_8cpp__incl.map)").stdout


@pytest.mark.parametrize(
    ("text", "cause"), [("", "a pipe with nothing in it"), ("hello", "no Doxygen map")]
)
def test_an_error_names_the_pipe(text, cause):
    result = shell(f"incmap check --demo --baseline <(printf '{text}')")
    assert result.returncode == 2
    assert result.stderr.startswith("incmap: /dev/fd/")
    assert cause in result.stderr

"""A rule needs only its class and its line in the registry."""

import json
from dataclasses import dataclass
from typing import Annotated

import pytest
from checkouts import commit, write_files

from incmap_tui import load_graph
from incmap_tui.model.option_values import PositiveNumber
from incmap_tui.model.options import Option
from incmap_tui.model.settings import Settings
from incmap_tui.project_settings import project_file_for
from incmap_tui.queries.scope import Scope
from incmap_tui.rules.checking import check_rules
from incmap_tui.rules.registry import RULES
from incmap_tui.rules.rule import Rule, RuleFailure
from incmap_tui.rules.rule_set import read_rules
from incmap_tui.sources.load_all import load_all

FILES = {"a.c": '#include "a.h"\n#include "b.h"\n', "a.h": "", "b.h": ""}


@dataclass(frozen=True)
class FewIncludes(Rule):
    limit: Annotated[
        int | None,
        Option(
            PositiveNumber(),
            "--max-includes",
            metavar="N",
            help="fail if a file has more includes",
            key="check.max-includes",
        ),
    ] = None

    @property
    def is_on(self):
        return self.limit is not None

    def find_failures(self, checked):
        for node in checked.graph.files():
            if len(checked.graph.includes[node]) > self.limit:
                yield RuleFailure("includes", f"more than {self.limit}", [node])


@pytest.fixture(autouse=True)
def top(tmp_path, monkeypatch):
    """The toy rule is registered, and the current folder is a small checkout."""
    monkeypatch.chdir(write_files(tmp_path, FILES))
    RULES.append(FewIncludes)
    yield tmp_path
    RULES.remove(FewIncludes)


def test_its_flag_drives_a_new_rule(incmap):
    assert incmap("check", "--max-includes", "2").code == 0
    result = incmap("check", "--max-includes", "1", "--json")
    failure = {"rule": "includes", "message": "more than 1", "chain": ["a.c"]}
    nowhere = {"joins_earlier": False, "file": None, "line": None, "include": None}
    assert result.code == 1
    assert json.loads(result.out)["failures"] == [failure | nowhere]


def test_its_key_drives_a_new_rule_and_its_flag_wins(top, incmap):
    write_files(top, {".incmap.toml": "[check]\nmax-includes = 1"})
    result = incmap("check")
    assert (result.code, result.out.splitlines()[0]) == (1, "FAIL: more than 1")
    assert incmap("check", "--max-includes", "2").code == 0
    assert incmap("deps", "a.c").code == 0
    assert "a.c" in load_graph()


def test_help_and_errors_know_a_new_rule(top, incmap):
    assert "--max-includes N" in incmap("check", "--help").out
    assert "--max-includes" in incmap("--completion", "bash").out
    assert "--no-cycles, --forbid or --max-includes" in incmap("check").err
    assert "expected a whole number above 0" in incmap("check", "--max-includes", "x").err
    write_files(top, {".incmap.toml": "[check]\nmax-include = 1"})
    assert "did you mean check.max-includes?" in incmap("top").err
    write_files(top, {".incmap.toml": "[check]\nmax-includes = 0"})
    assert "check.max-includes must be a whole number above 0" in incmap("top").err


def test_the_rules_can_be_asked_without_a_command_line(top):
    text = '[check]\nmax-includes = 1\nforbid = [["a.c", "b.h"]]'
    write_files(top, {".incmap.toml": text})
    settings = Settings(scan=True)
    project_file = project_file_for(["."], settings)
    rules = read_rules(project_file, settings)
    result = Scope(load_all(["."], settings), settings).ask(check_rules, rules, None)
    assert [failure.rule for failure in result.failures] == ["forbidden", "includes"]


def test_without_a_baseline_its_flag_is_an_error_and_its_key_a_warning(top, incmap):
    result = incmap("check", "--no-cycles", "--max-growth", "0")
    assert (result.code, "--max-growth needs --baseline or --since" in result.err) == (2, True)
    commit(top, {".incmap.toml": "[check]\nmax-growth = 0"})
    assert "nothing to check" in incmap("check").err
    warning = ".incmap.toml: max-growth is checked only with --since or --baseline"
    result = incmap("check", "--no-cycles")
    assert (result.code, warning in result.err) == (0, True)
    assert warning not in incmap("check", "--since", "HEAD").err

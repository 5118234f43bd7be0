"""Mending a file is not blamed for its old includes, and excuses no new ones."""

import hashlib
import random

import pytest
from checkouts import commit, git, texts, write_files

RULES = '[check]\nlayers = ["ui", "core"]\nforbid = [["core", "<regex>"]]\n'
FILES = {".incmap.toml": RULES} | texts({"ui/u.h": "k.h", "ui/v.h": "", "ui/m.c": "k.h"})
TEXT = '#include "ui/u.h"\n#include <regex>\nint k;\n'  # it breaks both rules, and is in a cycle
SCRAMBLED = b"\0GITCRYPT\0" + random.Random(1).randbytes(400)


def lfs_pointer(text):
    digest = hashlib.sha256(text.encode()).hexdigest()
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(text)}\n"


@pytest.mark.parametrize("flags", [("--since", "HEAD"), ("--staged",)])
@pytest.mark.parametrize("broken", [TEXT + "\0", TEXT.encode("utf-16-le"), lfs_pointer(TEXT)])
def test_a_mended_file_keeps_its_old_includes(top, ask, flags, broken):
    commit(top, FILES | {"core/k.h": broken})
    git(write_files(top, {"core/k.h": TEXT}), "add", "-A")
    assert ask("check", *flags, "--max-growth", "0")["failures"] == []
    assert ask("diff", "HEAD")["added_includes"] == []


def test_mending_adds_no_cost_of_standard_headers(top, ask, compiler):
    commit(top, {"m.cpp": '#include "k.h"\n', "k.h": "#include <regex>\n\0"})
    write_files(top, {"k.h": "#include <regex>\n"})
    found = ask("diff", "HEAD")
    assert found["total_before"] == found["total_after"] > 100_000


def test_what_is_added_while_mending_fails(top, ask):
    commit(top, FILES | {"core/k.h": TEXT + '#if 0\n#include "ui/v.h"\n#endif\n\0'})
    write_files(top, {"core/k.h": TEXT.replace("ui/", "../ui/") + '#include "ui/v.h"\n'})
    failures = ask("check", "--since", "HEAD")["failures"]
    assert [failure["include"] for failure in failures] == [["core/k.h", "ui/v.h"]]


def test_a_new_link_may_close_a_cycle_through_a_mended_file(top, ask):
    commit(top, {"a.h": '#include "b.h"\n\0', "b.h": ""})
    write_files(top, {"a.h": '#include "b.h"\n', "b.h": '#include "a.h"\n'})
    assert [failure["file"] for failure in ask("check", "--since", "HEAD")["failures"]] == ["b.h"]


@pytest.mark.parametrize("broken", [SCRAMBLED, lfs_pointer("another text")])
def test_an_old_text_that_cannot_be_made_out_is_an_error_only_if_it_matters(top, incmap, broken):
    commit(top, FILES | {"core/k.h": broken})
    write_files(top, {"core/k.h": TEXT})
    result = incmap("check", "--since", "HEAD")
    assert (result.code, "core/k.h: its old includes are unknown" in result.err) == (2, True)
    write_files(top, {"core/k.h": "#include <vector>\n"})
    assert incmap("check", "--since", "HEAD").code == 0


def test_an_export_that_lacks_a_files_includes_blames_nobody(top, incmap, tmp_path):
    write_files(top, FILES | {"core/k.h": TEXT + "\0"})
    (tmp_path / "old.json").write_text(incmap("export").out)
    write_files(top, {"core/k.h": TEXT})
    result = incmap("check", "--baseline", tmp_path / "old.json")
    assert (result.code, "core/k.h: its old includes are unknown" in result.err) == (2, True)


@pytest.mark.parametrize(("includes", "code"), [("b.h", 2), ("", 0)])
def test_a_submodule_that_lacks_its_old_commit_hides_no_cycle(
    top, incmap, tmp_path, includes, code
):
    library = commit(tmp_path / "lib", texts({"a.h": includes, "b.h": "a.h"}))
    git(commit(top, {"m.c": ""}), "submodule", "add", library, "dep")
    git(top, "update-index", "--cacheinfo", f"160000,{'1' * 40},dep")
    git(top, "commit", "-m", "with a commit that the submodule lacks")
    result = incmap("check", "--since", git(commit(top, {}), "rev-parse", "HEAD~1"))
    assert (result.code, "git fetch origin" in result.err) == (code, True)

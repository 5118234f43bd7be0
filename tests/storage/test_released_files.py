"""Files that released versions wrote. The expected values are those versions' own answers."""

import hashlib
import json
import os
import shutil
from pathlib import Path

from driving import User
from support import DEMO, ROOT

STORED = ROOT / "tests/stored"


def test_a_graph_exported_from_a_build_opens_whole(incmap, answer):
    path = STORED / "graph-v1-build.json"
    ranking = answer("cuts", "--docs", path)
    assert (ranking["unit"], ranking["total"], ranking["complete"]) == ("bytes", 67, True)
    assert [(c["source"], c["target"], c["saves"], c["line"]) for c in ranking["cuts"]] == [
        ("a.cpp", "a.h", 25, 1),
        ("a.h", "big.h", 25, 3),
        ("b.cpp", "<list>", 22, 2),
    ]
    assert answer("rdeps", "big.h", "--docs", path)["roots"] == ["a.cpp"]  # not under b's flags
    stored, again = json.loads(path.read_text()), json.loads(incmap("export", "--docs", path).out)
    for name in ("nodes", "edges", "variants", "compilations"):
        for old, new in zip(stored[name], again[name], strict=True):
            assert old.items() <= new.items()


def test_an_unsaved_plan_is_found_and_restored_whole(tmp_path):
    site = hashlib.sha256(os.fsencode(DEMO.resolve())).hexdigest()[:24]
    folder = Path(os.environ["XDG_STATE_HOME"], "incmap-tui/unsaved")
    folder.mkdir(parents=True)
    stored = STORED / "unsaved-plan-v1.json"
    shutil.copy(stored, folder / f"{site}-5f0c1d2e3a4b.json")
    user = User(DEMO).wait_for("left 1 cut").press("y")
    assert "1 cut: 555 → 379" in user.screen
    user.press("P").answer(tmp_path / "plan.json")
    assert json.loads((tmp_path / "plan.json").read_text()) == json.loads(stored.read_text())

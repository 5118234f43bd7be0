"""Rules for the source that neither ruff nor the import contracts can state."""

import ast
from collections import defaultdict

from support import ROOT


def test_no_two_classes_share_a_name():
    places = defaultdict(list)
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                places[node.name].append(f"{path.relative_to(ROOT)}:{node.lineno}")
    assert "Graph" in places
    assert {name: found for name, found in places.items() if len(found) > 1} == {}

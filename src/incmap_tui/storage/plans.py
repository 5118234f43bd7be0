"""Plan files. docs/commands.md describes the format."""

import json
import os
from typing import Any

from incmap_tui.model.errors import InputError
from incmap_tui.model.plan import Entry, Plan
from incmap_tui.model.text import clean
from incmap_tui.storage.files import read_text, write_atomically

FORMAT = "incmap-plan"
VERSION = 1


def _entry(record: dict[str, Any]) -> Entry:
    return Entry(clean(record["source"]), clean(record["target"]))


def _read_document(path: str) -> tuple[dict[str, Any], Plan]:
    if not os.path.lexists(path):
        return {}, Plan()
    try:
        document = json.loads(read_text(path))
        if document["format"] != FORMAT:
            raise KeyError("format")
        if document["version"] != VERSION:
            cause = (
                f"a plan of version {document['version']!r}; this incmap reads version {VERSION}"
            )
            raise InputError(path, cause)
        cuts, keeps = (
            dict.fromkeys(map(_entry, document.get(name, []))) for name in ("cuts", "keep")
        )
    except (ValueError, RecursionError) as error:
        raise InputError(
            path, f"not a plan: invalid JSON ({error}); it is left as it is"
        ) from error
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(path, "not an incmap plan; it is left as it is") from error
    records = {_entry(r): r for name in ("cuts", "keep") for r in document.get(name, [])}
    return document, Plan(tuple(cuts), tuple(keeps), records)


def read_plan(path: str) -> Plan:
    """An empty plan if there is no such file yet."""
    return _read_document(path)[1]


def write_plan(path: str, plan: Plan) -> None:
    """Refuses to replace anything but a plan, and keeps fields that were added by hand."""
    document, on_file = _read_document(path)
    records = {**plan.records, **on_file.records}
    document |= {"format": FORMAT, "version": VERSION}
    for name, entries in (("cuts", plan.cuts), ("keep", plan.keeps)):
        document[name] = [records.get(e) or e._asdict() for e in entries]
    write_atomically(path, (json.dumps(document, indent=2) + "\n").encode())

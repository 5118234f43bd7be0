"""Reads and updates plan files. docs/json.md describes the format."""

import fcntl
import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from incmap_tui.model.errors import InputError
from incmap_tui.model.plan import Plan, PlanEntry
from incmap_tui.model.text import clean
from incmap_tui.storage.files import read_text, write_atomically

FORMAT = "incmap-plan"
VERSION = 1


def _entry(record: dict[str, Any]) -> PlanEntry:
    return PlanEntry(clean(record["source"]), clean(record["target"]))


def _read_document(path: str) -> tuple[dict[str, Any], Plan]:
    """Return a plan file's JSON, with any fields that were added by hand, and its plan."""
    text = read_text(path) if os.path.lexists(path) else ""
    if not text.strip("\ufeff \t\r\n"):
        return {}, Plan()
    try:
        document = json.loads(text)
        if document["format"] != FORMAT:
            raise KeyError("format")
        if document["version"] not in (VERSION, str(VERSION)):
            cause = (
                f"a plan of version {document['version']!r}; this incmap reads version {VERSION}"
            )
            raise InputError(path, cause)
        cuts = dict.fromkeys(map(_entry, document.get("cuts", [])))
        keeps = dict.fromkeys(map(_entry, document.get("keep", [])))
    except (ValueError, RecursionError) as error:
        raise InputError(
            path, f"not a plan: invalid JSON ({error}); it is left as it is"
        ) from error
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(path, "not an incmap plan; it is left as it is") from error
    records = {_entry(r): r for name in ("cuts", "keep") for r in document.get(name, [])}
    return document, Plan(tuple(cuts), tuple(keeps), records)


def read_plan(path: str) -> Plan:
    """Return the plan in a file. It is empty if the file is empty, or does not exist yet."""
    return _read_document(path)[1]


@contextmanager
def _locked(path: str) -> Iterator[None]:
    """Keep other writers from the file for the length of the block.

    The lock is on the folder, because the file gets replaced, and a lock file would be left behind.
    """
    with ExitStack() as stack:
        # The system may have no locks. If the folder is missing, writing will report it.
        with suppress(OSError):
            descriptor = os.open(os.path.dirname(os.path.realpath(path)), os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def _refuse_read_only(path: str) -> None:
    if os.path.exists(path) and not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(path, "is read-only, so it is left as it is")


def update_plan(path: str, change: Callable[[Plan], Plan]) -> Plan:
    """Change what the file holds now, with no other writer in between.

    It refuses to replace anything but a plan, and keeps fields that were added by hand.
    """
    with _locked(path):
        document, on_file = _read_document(path)
        plan = change(on_file)
        if document and plan == on_file:
            return on_file
        _refuse_read_only(path)
        records = {**plan.records, **on_file.records}
        document |= {"format": FORMAT, "version": VERSION}
        for name, entries in (("cuts", plan.cuts), ("keep", plan.keeps)):
            document[name] = [records.get(entry) or entry._asdict() for entry in entries]
        text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
        write_atomically(path, text.encode(errors="backslashreplace"))
        return Plan(plan.cuts, plan.keeps, records)

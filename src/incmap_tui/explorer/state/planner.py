"""The what-if plan in the explorer: its undo history, its file, and its copy while unsaved."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from incmap_tui.model.errors import InputError
from incmap_tui.model.plan import Plan
from incmap_tui.storage.files import read_bytes, write_atomically
from incmap_tui.storage.plans import read_plan, update_plan
from incmap_tui.storage.unsaved_plans import LeftPlan, UnsavedPlans


class _Change(NamedTuple):
    before: Plan
    after: Plan


class Planner:
    """Methods that write raise `InputError`; the plan in memory is then still unsaved."""

    def __init__(self, path: str | None = None) -> None:
        self.path = path
        self.plan = self._saved = read_plan(path) if path else Plan()
        self._exports: dict[str, bytes] = {}  # what was last written to each path
        self._changes: list[_Change] = []
        self._copies: list[UnsavedPlans] = []  # for each site that has been open, the latest last
        self._left_by_site: dict[str, list[LeftPlan]] = {}  # by other runs, and not yet offered

    @property
    def unsaved(self) -> bool:
        return self.plan != self._saved

    def change(self, plan: Plan) -> None:
        self._changes.append(_Change(self.plan, plan))
        self.plan = plan

    def undo(self) -> bool:
        """What others have written to the file since stays."""
        if not self._changes:
            return False
        change = self._changes.pop()
        self.plan = self.plan.with_change(change.after, change.before)
        return True

    def _merged_with(self, on_file: Plan) -> Plan:
        assert self.path is not None
        is_gone = not os.path.lexists(self.path)
        return self.plan if is_gone else on_file.with_change(self._saved, self.plan)

    def take_up_outside_changes(self) -> None:
        if self.path and os.path.lexists(self.path):
            on_file = read_plan(self.path)
            self.plan, self._saved = self._merged_with(on_file), on_file

    def store(self) -> None:
        """In its file; failing that, in the state folder."""
        try:
            if self.path and self.unsaved:
                self.plan = self._saved = update_plan(self.path, self._merged_with)
        finally:
            if not self.unsaved:
                self.discard_copies()
            elif self._copies:
                self._copies[-1].keep(self.plan)

    def save_as(self, path: str) -> None:
        def replace_unless_another(on_file: Plan) -> Plan:
            if self.path and os.path.realpath(path) == os.path.realpath(self.path):
                return self._merged_with(on_file)
            if on_file not in (Plan(), self._saved, self.plan):
                raise InputError(path, "holds another plan; choose a new name")
            return self.plan

        self.plan = self._saved = update_plan(path, replace_unless_another)
        self.path = path
        self.discard_copies()

    def discard_copies(self) -> None:
        for copies in self._copies:
            copies.discard_own()

    def close(self) -> None:
        for copies in self._copies:
            copies.leave()

    def enter_site(self, folders: Iterable[str]) -> None:
        """From now on, an unsaved plan is kept for the next run on that site."""
        copies = UnsavedPlans(folders)
        if earlier := next((other for other in self._copies if other.site == copies.site), None):
            copies = earlier
        else:
            self._left_by_site[copies.site] = copies.left_by_others()
        self._copies.append(copies)
        if self.unsaved:
            copies.keep(self.plan)

    def take_left_plans(self) -> list[LeftPlan]:
        """Those that other runs left unsaved on the current site, once for a site."""
        if not self._copies:
            return []
        return self._left_by_site.pop(self._copies[-1].site, [])

    def check_export(self, path: str, content: bytes | None = None) -> None:
        """An export replaces only what an earlier one wrote, untouched since."""
        if os.path.lexists(path) and read_bytes(path) not in (self._exports.get(path), content):
            raise InputError(path, "exists, with text that would be lost; choose a new name")

    def write_export(self, path: str, content: bytes) -> None:
        self.check_export(path, content)
        write_atomically(path, content)
        self._exports[path] = content

    def last_export(self, ending: str) -> str | None:
        return next((path for path in reversed(self._exports) if path.endswith(ending)), None)

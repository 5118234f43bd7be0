"""The what-if plan in the explorer: its undo history and its file."""

import os

from incmap_tui.model.errors import InputError
from incmap_tui.model.plan import Plan
from incmap_tui.storage.files import read_bytes, write_atomically
from incmap_tui.storage.plans import read_plan, write_plan


class Planner:
    """Methods that write raise `InputError`; the plan in memory is then still unsaved."""

    def __init__(self, path: str | None = None) -> None:
        self.path = path
        self.plan = self._saved = read_plan(path) if path else Plan()
        self._exports: dict[str, bytes] = {}  # what was last written to each path
        self._earlier: list[Plan] = []

    @property
    def unsaved(self) -> bool:
        return self.plan != self._saved

    def change(self, plan: Plan) -> None:
        self._earlier.append(self.plan)
        self.plan = plan

    def undo(self) -> bool:
        if not self._earlier:
            return False
        self.plan = self._earlier.pop()
        return True

    def keep_file_current(self) -> None:
        if self.path and self.unsaved:
            if read_plan(self.path) not in (self._saved, Plan()):
                raise InputError(self.path, "was changed by something else, and is left as it is")
            write_plan(self.path, self.plan)
            self._saved = self.plan

    def save_as(self, path: str) -> None:
        if read_plan(path) not in (Plan(), self._saved, self.plan):
            raise InputError(path, "holds another plan; choose a new name")
        write_plan(path, self.plan)
        self.path, self._saved = path, self.plan

    def write_export(self, path: str, content: bytes) -> None:
        """Replaces only what it wrote itself, untouched since."""
        if os.path.lexists(path) and read_bytes(path) not in (self._exports.get(path), content):
            raise InputError(path, "exists, with text that would be lost; choose a new name")
        write_atomically(path, content)
        self._exports[path] = content

    def last_export(self, ending: str) -> str | None:
        return next((path for path in reversed(self._exports) if path.endswith(ending)), None)

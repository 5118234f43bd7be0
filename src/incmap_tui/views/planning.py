"""The what-if plan in the explorer: its undo history and its file."""

import os

from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.loading.files import read_file, write_atomically
from incmap_tui.loading.plans import read_plan, write_plan
from incmap_tui.model.errors import InputError
from incmap_tui.model.plan import Plan
from incmap_tui.views.session import Session


class Planner:
    """Methods that write raise `InputError`; the plan in memory is then still unsaved."""

    def __init__(self, path: str | None = None) -> None:
        self.path = path
        self.plan = self._saved = read_plan(path) if path else Plan()
        self.checklist_path: str | None = None
        self._checklist_text: bytes | None = None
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

    def write_checklist(self, session: Session, path: str) -> None:
        """Replaces only what it wrote itself, untouched since. May raise `Pending`."""
        from incmap_tui.export.checklist import checklist

        outcome = session.what_if().outcome(session.plan)
        text = checklist(outcome, trust_in_whole(session.base).caveats).encode()
        if os.path.lexists(path) and read_file(path) not in (self._checklist_text, text):
            raise InputError(path, "exists, with text that would be lost; choose a new name")
        write_atomically(path, text)
        self.checklist_path, self._checklist_text = path, text

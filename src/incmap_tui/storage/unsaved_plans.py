"""Keeps plans that have no file yet in the user's state folder, in case the connection is lost."""

import glob
import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from incmap_tui.model.errors import InputError
from incmap_tui.model.plan import Plan
from incmap_tui.storage.files import cause_of, own_folder
from incmap_tui.storage.plans import read_plan, update_plan


class LeftPlan(NamedTuple):
    """A left plan is one that a run of the explorer kept and never saved."""

    path: str
    plan: Plan

    def discard(self) -> None:
        with suppress(OSError):
            os.unlink(self.path)


class UnsavedPlans:
    """This manages the unsaved plans of one project. Each run of the explorer has a file."""

    def __init__(self, folders: Iterable[str]) -> None:
        names = "\0".join(sorted(map(os.path.realpath, folders)))
        self.site = hashlib.sha256(os.fsencode(names)).hexdigest()[:24]
        self._folder = os.path.join(own_folder("XDG_STATE_HOME", "~/.local/state"), "unsaved")
        self._own = os.path.join(self._folder, f"{self.site}-{os.urandom(6).hex()}.json")

    def keep(self, plan: Plan) -> None:
        try:
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(self._folder, cause_of(error)) from error
        update_plan(self._own, lambda _: plan)

    def discard_own(self) -> None:
        LeftPlan(self._own, Plan()).discard()

    def left_by_others(self) -> list[LeftPlan]:
        """List the plans of other runs. A file that cannot be read is skipped, not deleted."""
        left = []
        for path in sorted(glob.glob(f"{glob.escape(self._folder)}/{self.site}-*.json")):
            with suppress(InputError):
                if path != self._own and (plan := read_plan(path)):
                    left.append(LeftPlan(path, plan))
        return left

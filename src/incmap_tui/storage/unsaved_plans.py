"""Keeps plans that have no file yet in the user's state folder, in case the connection is lost."""

import fcntl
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


def _lock_of(plan_path: str) -> str:
    """The plan's own file cannot hold the lock, because each change replaces it."""
    return plan_path.removesuffix(".json") + ".lock"


def _is_in_use(plan_path: str) -> bool:
    """Tell whether the run that keeps this plan is still going. Its lock ends with it."""
    try:
        with open(_lock_of(plan_path), "rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


class LeftPlan(NamedTuple):
    """A left plan is one that a run of the explorer kept and never saved."""

    path: str
    plan: Plan

    def discard(self) -> None:
        for path in self.path, _lock_of(self.path):
            with suppress(OSError):
                os.unlink(path)


class UnsavedPlans:
    """This manages the unsaved plans of one project. Each run of the explorer has a file."""

    def __init__(self, folders: Iterable[str]) -> None:
        names = "\0".join(sorted(map(os.path.realpath, folders)))
        self.site = hashlib.sha256(os.fsencode(names)).hexdigest()[:24]
        self._folder = os.path.join(own_folder("XDG_STATE_HOME", "~/.local/state"), "unsaved")
        self._own = os.path.join(self._folder, f"{self.site}-{os.urandom(6).hex()}.json")
        self._lock: int | None = None

    def keep(self, plan: Plan) -> None:
        try:
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            self._take_lock()
        except OSError as error:
            raise InputError(self._folder, cause_of(error)) from error
        update_plan(self._own, lambda _: plan)

    def _take_lock(self) -> None:
        if self._lock is None:
            self._lock = os.open(_lock_of(self._own), os.O_WRONLY | os.O_CREAT, 0o600)
            with suppress(OSError):  # the system may have no locks
                fcntl.flock(self._lock, fcntl.LOCK_EX)

    def leave(self) -> None:
        """Let the next run have the plan that is kept, if there is one."""
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None
            with suppress(OSError):
                os.unlink(_lock_of(self._own))

    def discard_own(self) -> None:
        LeftPlan(self._own, Plan()).discard()
        self.leave()

    def left_by_others(self) -> list[LeftPlan]:
        """List the plans of runs that have ended. One that cannot be read is skipped, and kept."""
        left = []
        for path in sorted(glob.glob(f"{glob.escape(self._folder)}/{self.site}-*.json")):
            with suppress(InputError):
                if path != self._own and not _is_in_use(path) and (plan := read_plan(path)):
                    left.append(LeftPlan(path, plan))
        return left

"""Cuts proved in the background. The work goes on wherever the user goes, until it is stopped."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from incmap_tui.explorer.background.tasks import Pacer
from incmap_tui.model.errors import UserError
from incmap_tui.model.graph import Edge
from incmap_tui.model.plan import AppliedPlan
from incmap_tui.model.proofs import Patch, Proof
from incmap_tui.queries.scope import Scope

if TYPE_CHECKING:
    from incmap_tui.proving.watch import FileWatch
    from incmap_tui.queries.proofs import ProofSession

_CHECKING_SHARE = 0.05  # of the time, at most, goes to looking for changed files
_UNNOTICED = 0.005  # seconds


class _Stopped(BaseException):
    """Not an `Exception`, so that nothing on the way catches it."""


class _Request(NamedTuple):
    subject: Edge | AppliedPlan
    on_done: Callable[[], None] | None = None  # run on the screen's thread
    awaited: Sequence[Edge] = ()  # the other verdicts that `on_done` needs


class ProofQueue:
    def __init__(self, scope: Scope, pacer: Pacer) -> None:
        self._scope = Scope(scope.project, scope.settings, self._check_for_stop, scope.graph)
        self._pacer = pacer
        self._lock = threading.Lock()
        self._waiting: deque[_Request] = deque()
        self._thread: threading.Thread | None = None
        self._is_stopping = False
        self._finished: deque[_Request | UserError] = deque()
        self._patch: tuple[AppliedPlan, Patch] | None = None
        self._watch: FileWatch | None = None  # of the files that the results rest on
        self._check_due = 0.0
        self.proofs: dict[Edge, Proof] = {}
        self.caveats: list[str] = []
        self.current: Edge | AppliedPlan | None = None
        self.revision = 0  # rises whenever a screen would show something else

    @property
    def left(self) -> int:
        return len(self._waiting) + (self.current is not None)

    def patch_for(self, plan: AppliedPlan) -> Patch | None:
        return self._patch[1] if self._patch and self._patch[0].plan == plan.plan else None

    def drop_stale(self) -> None:
        """Every result goes if a file has changed. Those that still hold are in the cache."""
        started, watch = time.monotonic(), self._watch
        if watch and watch.has_changed():
            self._watch, self._patch, self.proofs = None, None, {}
            self.revision += 1
        taken = time.monotonic() - started
        self._check_due = started + taken / _CHECKING_SHARE if taken > _UNNOTICED else 0

    def check_before_showing(self) -> None:
        if time.monotonic() >= self._check_due:
            self.drop_stale()

    def prove_in_turn(self, edges: Sequence[Edge], on_done: Callable[[], None]) -> None:
        """Those that have no verdict yet."""
        self.drop_stale()
        if not (unproved := [edge for edge in edges if edge not in self.proofs]):
            on_done()
            return
        with self._lock:
            self._waiting += [*map(_Request, unproved[:-1]), _Request(unproved[-1], on_done, edges)]
            self._start()

    def prove_next(self, subject: Edge | AppliedPlan, on_done: Callable[[], None]) -> None:
        with self._lock:
            self._waiting.appendleft(_Request(subject, on_done))
            self._start()

    def stop(self) -> None:
        """Returns once every compiler has ended and the scratch files are gone."""
        with self._lock:
            self._is_stopping, thread = True, self._thread
        if thread:
            thread.join()
        self._waiting.clear()
        self._is_stopping = False

    def catch_up(self) -> None:
        """On the screen's thread. Raises `UserError` if proving has broken off."""
        while self._finished:
            if isinstance(finished := self._finished.popleft(), UserError):
                raise finished
            subject, on_done, awaited = finished
            assert on_done is not None
            if not isinstance(subject, AppliedPlan):
                self.prove_in_turn(awaited or [subject], on_done)
                continue
            self.drop_stale()
            if self.patch_for(subject):
                on_done()
            else:
                self.prove_next(subject, on_done)

    def _start(self) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._work)
            self._thread.start()

    def _check_for_stop(self, step: str, done: int, total: int) -> None:
        self._pacer.wait_for_keys()
        if self._is_stopping:
            raise _Stopped

    def _announce(self, current: Edge | AppliedPlan | None) -> None:
        self.current = current
        self.revision += 1
        self._pacer.on_change()

    def _prove(
        self, session: "ProofSession", subject: Edge | AppliedPlan
    ) -> tuple[list[Proof], Patch | None]:
        if not isinstance(subject, AppliedPlan):
            return [session.prove(subject)], None
        proofs = []
        for edge in subject.cuts:
            self._check_for_stop("", 0, 0)
            proofs.append(session.prove(edge))
        return proofs, session.make_patch(proofs, subject.keeps, moves=True, are_named=True)

    def _serve(self, session: "ProofSession") -> None:
        while self._waiting:
            self._check_for_stop("", 0, 0)
            request = self._waiting.popleft()
            self._announce(subject := request.subject)
            proofs, patch = session.on_current_files(partial(self._prove, session, subject))
            if self._watch is not session.watch:
                self.drop_stale()
                session.watch.add(self._watch.states if self._watch else {})
            self.proofs = self.proofs | {proof.edge: proof for proof in proofs}
            if patch and isinstance(subject, AppliedPlan):
                self._patch = subject, patch
            self._watch, self.caveats = session.watch, session.caveats(self.proofs.values())
            if request.on_done:
                self._finished.append(request)

    def _work(self) -> None:
        from incmap_tui.queries.proofs import proof_session  # heavy, and seldom needed

        try:
            with proof_session(self._scope) as session:
                self._serve(session)
        except _Stopped:
            pass
        except Exception as error:  # a thread has nobody else to tell
            self._waiting.clear()
            cause = str(error) if isinstance(error, UserError | OSError) else repr(error)
            self._finished.append(UserError(f"Proving has stopped: {cause}"))
        with self._lock:
            self._thread, self.current = None, None
            if self._waiting and not self._is_stopping:  # asked for while this one was ending
                self._start()
        self._announce(self.current)

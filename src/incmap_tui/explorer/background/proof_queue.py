"""Cuts proved in the background. The work goes on wherever the user goes, until it is stopped."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from incmap_tui.explorer.background.patch_jobs import PatchJob, ProvedPatch
from incmap_tui.explorer.background.tasks import Pacer, Pending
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
_REPORT_INTERVAL = 0.5


class _Stopped(BaseException):
    """Not an `Exception`, so that nothing on the way catches it."""


class _Request(NamedTuple):
    subject: Edge | PatchJob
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
        self._watch: FileWatch | None = None  # of the files that the results rest on
        self._check_due = self._report_due = 0.0
        self.proofs: dict[Edge, Proof] = {}
        self._replaceable: set[Edge] = set()
        self.deferred: Callable[[], None] | None = None  # see `start_when_ready`
        self.caveats: list[str] = []
        self.wanted = PatchJob()  # it differs from the proved one while edits are being dropped
        self.proved: ProvedPatch | None = None
        self.current: Edge | PatchJob | None = None
        self.step = ""  # of the current work, with the time left
        self.runs = 0  # rises when a patch is done, and when the work ends
        self.revision = 0  # rises whenever a screen would show something else

    @property
    def left(self) -> int:
        return len(self._waiting) + (self.current is not None)

    def patch_for(self, plan: AppliedPlan) -> Patch | None:
        proved = self.proved
        return proved.patch if proved and plan.cuts and proved.job.is_of(plan) else None

    @property
    def wanted_patch(self) -> Patch | None:
        """None until just what is wanted has been proved."""
        proved = self.proved
        return proved.patch if proved and proved.job == self.wanted else None

    @property
    def is_proving_wanted(self) -> bool:
        with self._lock:
            return self.wanted in (self.current, *(request.subject for request in self._waiting))

    def want(self, job: PatchJob) -> None:
        self.wanted = job
        self.revision += 1

    def follow_plan(self, plan: AppliedPlan) -> None:
        if not self.wanted.is_of(plan):
            self.want(PatchJob.of(plan))

    def drop_stale(self) -> None:
        """Every result goes if a file has changed. Those that still hold are in the cache."""
        started, watch = time.monotonic(), self._watch
        if watch and watch.has_changed():
            self._watch, self.proved, self.proofs = None, None, {}
            self.revision += 1
        taken = time.monotonic() - started
        self._check_due = started + taken / _CHECKING_SHARE if taken > _UNNOTICED else 0

    def check_before_showing(self) -> None:
        if time.monotonic() >= self._check_due:
            self.drop_stale()

    def allow_replacing(self, edges: Iterable[Edge]) -> None:
        """Let these includes be proved with declarations or smaller headers in their place."""
        fresh = set(edges) - self._replaceable
        self._replaceable |= fresh
        self.proofs = {e: p for e, p in self.proofs.items() if p.verdict.works or e not in fresh}

    def prove_in_turn(self, edges: Sequence[Edge], on_done: Callable[[], None]) -> None:
        """Those that have no verdict yet."""
        self.drop_stale()
        if not (unproved := [edge for edge in edges if edge not in self.proofs]):
            on_done()
            return
        with self._lock:
            self._waiting += [*map(_Request, unproved[:-1]), _Request(unproved[-1], on_done, edges)]
            self._start()

    def start_when_ready(self, start: Callable[[], None]) -> None:
        """Call it now, and after each piece of background work for as long as it is `Pending`."""
        self.deferred = None
        try:
            start()
        except Pending:
            self.deferred = start

    def prove_next(self, subject: Edge | PatchJob, on_done: Callable[[], None]) -> None:
        with self._lock:
            self.revision += 1
            self._waiting.appendleft(_Request(subject, on_done))
            self._start()

    def stop(self) -> None:
        """Returns once every compiler has ended and the scratch files are gone."""
        with self._lock:
            self._is_stopping, thread = True, self._thread
        if thread:
            thread.join()
        self._waiting.clear()
        self._is_stopping, self.deferred = False, None
        self.revision += 1

    def catch_up(self) -> None:
        """On the screen's thread. Raises `UserError` if proving has broken off."""
        if self.deferred:
            self.start_when_ready(self.deferred)
        while self._finished:
            if isinstance(finished := self._finished.popleft(), UserError):
                raise finished
            subject, on_done, awaited = finished
            assert on_done is not None
            if not isinstance(subject, PatchJob):
                self.prove_in_turn(awaited or [subject], on_done)
                continue
            self.drop_stale()
            if self.proved and self.proved.job == subject:
                on_done()
            elif subject == self.wanted:
                self.prove_next(subject, on_done)

    def _start(self) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._work)
            self._thread.start()

    def _check_for_stop(self, step: str, done: int, total: int) -> None:
        self._pacer.wait_for_keys()
        if self._is_stopping:
            raise _Stopped
        self.step = step or self.step
        if isinstance(self.current, PatchJob) and time.monotonic() > self._report_due:
            self._report_due = time.monotonic() + _REPORT_INTERVAL
            self._pacer.on_change()

    def _announce(self, current: Edge | PatchJob | None) -> None:
        self.current, self.step = current, "Starting"
        self.revision += 1
        self._pacer.on_change()

    def _adopt_watch(self, session: "ProofSession") -> None:
        if self._watch is not session.watch:
            self.drop_stale()
            session.watch.add(self._watch.states if self._watch else {})

    def _serve_one(self, session: "ProofSession", subject: Edge | PatchJob) -> None:
        if not isinstance(subject, PatchJob):
            prove = partial(session.prove, subject, may_replace=subject in self._replaceable)
            proofs = [session.on_current_files(prove)]
            self._adopt_watch(session)
        else:
            work = partial(subject.run, session, self._scope.graph)
            proofs, patch = session.on_current_files(work)
            self._adopt_watch(session)
            self.proved = ProvedPatch(subject, patch, proofs, session.caveats(proofs))
            self.runs += 1
            if not subject.cuts:  # a search does not try each cut alone, so it gives no verdicts
                proofs = []
        self.proofs = self.proofs | {proof.edge: proof for proof in proofs}
        self._watch, self.caveats = session.watch, session.caveats(self.proofs.values())

    def _serve(self, session: "ProofSession") -> None:
        while self._waiting:
            self._check_for_stop("", 0, 0)
            with self._lock:
                request = self._waiting.popleft()
                self.current = request.subject
            self._announce(request.subject)
            self._serve_one(session, request.subject)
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
            self.runs += 1
            if self._waiting and not self._is_stopping:  # asked for while this one was ending
                self._start()
        self._announce(self.current)

"""Answers that took reading the project's text, kept between runs until a file changes."""

import json
import os
import threading
from collections.abc import Callable
from typing import Any

from incmap_tui.model.progress import with_progress
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.queries.source import open_source_text
from incmap_tui.storage.cache import CacheEntry, digest
from incmap_tui.storage.files import file_state

_MOST_KEPT = 200


class KeptAnswers:
    """A question is any text that names it, and an answer must suit JSON."""

    def __init__(self, entry: CacheEntry | None) -> None:
        self._entry, self._lock = entry, threading.Lock()
        self._answers: dict[str, Any] = json.loads((entry and entry.read_bytes()) or "{}")

    def get(self, question: str) -> Any:
        return self._answers.get(digest([question]))

    def keep(self, question: str, answer: object) -> None:
        if self._entry is None:
            return
        with self._lock:
            self._answers[digest([question])] = answer
            self._answers = dict(list(self._answers.items())[-_MOST_KEPT:])
            self._entry.write_bytes(json.dumps(self._answers, separators=(",", ":")).encode())


@project_wide
def open_kept_answers(scope: Scope) -> KeptAnswers:
    """Open those of this graph and these texts. The excluded files count too."""
    project, text = scope.project, scope.ask(open_source_text)
    if not scope.settings.use_cache or project.revision:
        return KeptAnswers(None)
    states = [repr(scope.graph.includes), repr(scope.graph.forcings), *scope.graph.ids]
    for node in with_progress(project.graph.files(), "Looking for changes", scope.progress):
        listing = os.path.join(project.folder_of(node).path, project.listings[node])
        states.append(file_state(text.file_of(node) or listing))
    return KeptAnswers(CacheEntry([folder.path for folder in project.folders], states, "answers"))


def kept_answer(scope: Scope, question: str, find: Callable[[], Any]) -> Any:
    """Return the kept answer, in which a tuple has become a list, or else find it and keep it."""
    kept = scope.ask(open_kept_answers)
    answer = kept.get(question)
    if answer is None:
        answer = find()
        kept.keep(question, answer)
    return answer

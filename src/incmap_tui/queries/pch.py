"""Which headers should a build precompile?"""

from __future__ import annotations

from typing import TYPE_CHECKING

from incmap_tui.model.errors import UserError
from incmap_tui.queries.scope import Scope, times_compilers

if TYPE_CHECKING:
    from incmap_tui.model.pch import PchAdvice


@times_compilers
def advise_pch(scope: Scope) -> PchAdvice:
    """Choose the headers to precompile, which compiles the whole build twice."""
    from incmap_tui.precompiling.advisor import advise  # it brings the prover's modules

    if not scope.settings.builds:
        raise UserError("choosing a precompiled header needs a build")
    return advise(scope.settings, scope.progress)

"""The options that say what counts as cost, applied to a site. Both commands share them."""

import os
from argparse import Namespace
from dataclasses import dataclass

from incmap_tui.analysis.costs import Basis, make_basis
from incmap_tui.model.errors import InputError
from incmap_tui.model.graph import Graph
from incmap_tui.model.progress import Progress
from incmap_tui.model.site import Site


@dataclass(frozen=True)
class Settings:
    roots: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    weight: str = "files"
    source: str | None = None
    use_cache: bool = True

    @classmethod
    def from_arguments(cls, args: Namespace) -> "Settings":
        if args.source and not os.path.isdir(args.source):
            raise InputError(args.source, "no such folder (--source)")
        return cls(
            tuple(args.roots), tuple(args.exclude), args.weight, args.source, not args.no_cache
        )


def basis_of(
    settings: Settings, site: Site, graph: Graph, progress: Progress, *, is_baseline: bool = False
) -> Basis:
    if settings.weight != "lines":
        return make_basis(graph, settings.roots)
    from incmap_tui.loading.sources import Sources

    # The source tree is today's, so it cannot say how long a baseline's files were.
    counts = Sources(site, settings.source).line_counts(progress, listings_only=is_baseline)
    return make_basis(graph, settings.roots, counts)

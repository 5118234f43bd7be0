"""The screens that a key opens. A new one needs only its line here."""

from incmap_tui.explorer.interface.screen import Screen
from incmap_tui.explorer.screens import (
    changes,
    cuts,
    cycles,
    folders,
    graph,
    heaviest,
    load_report,
    maps,
    names,
    source,
    summary,
    why,
)

SCREENS: tuple[type[Screen], ...] = (
    graph.GraphScreen,
    why.WhyScreen,
    source.SourceScreen,
    names.NamesScreen,
    summary.SummaryScreen,
    heaviest.HeaviestScreen,
    cuts.CutsScreen,
    cycles.CyclesScreen,
    folders.FoldersScreen,
    maps.MapsScreen,
    changes.ChangesScreen,
    load_report.LoadReportScreen,
)

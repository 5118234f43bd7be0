"""A layer may include only itself and the layers below it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from incmap_tui.analysis.folders import FolderGraph, layer_graph
from incmap_tui.analysis.selection import files_in_folder, matching
from incmap_tui.model.globs import has_wildcard
from incmap_tui.model.graph import Graph
from incmap_tui.model.option_values import KeyOrigin, ValueKind, is_list_of_strings
from incmap_tui.model.options import Option
from incmap_tui.model.text import base_name, clean
from incmap_tui.rules.bans import Ban, BanRule
from incmap_tui.rules.checked import Baseline, CheckedProject

Tiers = tuple[tuple[str, ...], ...]
"""The highest comes first. Each holds the layers that stand side by side."""


def _split(tier: str) -> tuple[str, ...]:
    return tuple(clean(layer.strip()) for layer in tier.split("|"))


class _LayerList(ValueKind):
    expected = 'a list that names each layer once, such as ["app", "ui | net", "core"]'

    def fits(self, saved: Any) -> bool:
        if not is_list_of_strings(saved):
            return False
        layers = [layer for tier in saved for layer in _split(tier)]
        return all(layers) and len({layer.strip("/") for layer in layers}) == len(layers)

    def from_key(self, saved: list[str], origin: KeyOrigin) -> Tiers:
        return tuple(map(_split, saved))


def _files_of_layer(graph: Graph, layer: str, subfolder: str) -> list[int]:
    """A name without a wildcard is a folder from the top, or else one file."""
    if found := files_in_folder(graph, layer, subfolder):
        return found
    glob = layer if has_wildcard(layer) else "/" + layer.removeprefix("./").lstrip("/")
    return [node for node in matching(graph, [glob], subfolder) if not graph.is_external(node)]


def _precision(layer: str) -> tuple[bool, int, int]:
    """A glob for names of files says more than a folder, and a deeper folder than its parent."""
    names_files = has_wildcard(base_name(layer)) and bool(base_name(layer).strip("*"))
    fixed = layer.strip("/*")
    return names_files, fixed.count("/"), len(fixed)


@dataclass(frozen=True)
class Layers(BanRule):
    name = "layers"

    tiers: Annotated[Tiers, Option(_LayerList(), key="check.layers")] = ()

    @property
    def is_on(self) -> bool:
        return bool(self.tiers)

    @property
    def _heights(self) -> dict[str, int]:
        """Gives the height of each layer, from the lowest up."""
        return {layer: height for height, tier in enumerate(self.tiers[::-1]) for layer in tier}

    def _layer_of(self, checked: CheckedProject, baseline: Baseline | None) -> dict[int, str]:
        """Of several layers that fit a file, the most precise one has it."""
        named = {layer: checked.named_by(layer, _files_of_layer) for layer in self._heights}
        graph = baseline.graph if baseline else checked.graph
        layer_of: dict[int, str] = {}
        for layer in sorted(named, key=_precision):
            files = named[layer].before if baseline else named[layer].now
            layer_of.update(dict.fromkeys(files, layer))
        if baseline:
            # A layer that is new must not take files from the one that they were really in.
            for layer in sorted(named, key=_precision):
                own = _files_of_layer(graph, layer, checked.subfolder)
                layer_of.update(dict.fromkeys(own, layer))
        return layer_of

    def bans_in(self, checked: CheckedProject, baseline: Baseline | None = None) -> Iterator[Ban]:
        graph = baseline.graph if baseline else checked.graph
        heights, layer_of = self._heights, self._layer_of(checked, baseline)
        in_no_layer = frozenset(graph.files()).difference(layer_of)
        for layer, height in reversed(heights.items()):
            messages = {}
            for other, other_height in heights.items():
                if other != layer and other_height >= height:
                    where = "above" if other_height > height else "beside"
                    messages[other] = f"layer {layer} must not include {other}, which is {where} it"
            if not messages:  # the highest layer may include anything
                continue
            guarded = frozenset(node for node, own in layer_of.items() if own == layer)
            banned = {node: messages[own] for node, own in layer_of.items() if own in messages}
            yield Ban(guarded, banned, in_no_layer)

    def guards_folder(self, checked: CheckedProject, folder: str) -> bool:
        fitting = [
            layer for layer in self._heights if checked.would_fit(layer, _files_of_layer, folder)
        ]
        return bool(fitting) and (max(fitting, key=_precision),) != self.tiers[0]

    def find_warnings(self, checked: CheckedProject) -> Iterator[str]:
        for layer in self._heights:
            yield from checked.doubts_about("layers", layer, _files_of_layer)

    def as_folders(self, checked: CheckedProject, graph: Graph) -> FolderGraph:
        """Counts the includes of `graph` between the layers, for the matrix."""
        heights = self._heights
        place = {layer: index for index, layer in enumerate(heights)}
        layer_of = {node: place[layer] for node, layer in self._layer_of(checked, None).items()}
        return layer_graph(graph, list(heights), tuple(heights.values()), layer_of)

"""What a compiler has read by the time that it comes to a line."""

from typing import NamedTuple

from incmap_tui.c_text.conditions import Conditions, together
from incmap_tui.proving.edits import unedited_line
from incmap_tui.proving.review.edited_graph import EditedGraph


class Earlier(NamedTuple):
    """The nodes that come before a line."""

    surely: int
    possibly: int
    on_the_way: int  # these lead to the line, so that only a part of each has been read


def read_before(
    graph: EditedGraph, within: str, path: str, line: int, holding: Conditions
) -> Earlier:
    """Follow a file's includes until it first comes to a line of `path`."""
    file, on_the_way, passed = within, set(), []
    while file not in on_the_way:
        on_the_way.add(file)
        for link in graph.links_in_order(file):
            leads_there = graph.possibly_read(link.target) & graph.bit_of(path)
            if file == path and link.directive:
                if unedited_line(graph.edits_of(path), link.directive.line) > line:
                    break
            elif leads_there and link.target not in on_the_way:
                file, holding = link.target, together(holding, link.conditions)
                break
            passed.append(link)
    possibly, held = 0, set(holding)
    for link in passed:
        possibly |= graph.possibly_read(link.target)
    taken = (link.target for link in passed if link.is_certain and held.issuperset(link.conditions))
    surely = graph.read_where(taken, holding, as_built=False)
    return Earlier(surely, possibly, graph.mask_of(on_the_way))

"""Which standard names each C++ header happens to bring, in current libstdc++ and libc++.

After a comment, the table lists the headers. Each later row has a number for each library, with a
bit for each header, and then the names that just those headers bring.
"""

import os
import re
from collections.abc import Iterable
from functools import cache

TABLE = os.path.join(os.path.dirname(__file__), "libraries.txt")

# The table has no keywords. A placement `new` or a `typeid` works wherever these names do.
_COMES_WITH = {"new": ("std::nothrow", "std::allocator"), "typeid": ("std::type_info",)}


@cache
def _read_table() -> tuple[dict[str, int], dict[str, tuple[int, int]]]:
    with open(TABLE, encoding="ascii") as file:
        _, headers, *rows = map(str.split, re.split(r"\n(?! )", file.read().strip()))
    bits = {f"<{header}>": 1 << place for place, header in enumerate(headers)}
    masks = {name: (int(row[0], 16), int(row[1], 16)) for row in rows for name in row[2:]}
    return bits, masks


def was_checked(node: str) -> bool:
    """Tell whether the table knows a header, which is named as `<vector>` is."""
    return node in _read_table()[0]


def libraries_giving(nodes: Iterable[str], name: str) -> set[int]:
    """Return the libraries, by number, in which a header brings a name such as `std::min`."""
    bits, masks = _read_table()
    wanted = sum({bits.get(node, 0) for node in nodes})
    rows = (masks.get(each, ()) for each in _COMES_WITH.get(name, (name,)))
    return {library for row in rows for library, mask in enumerate(row) if mask & wanted}

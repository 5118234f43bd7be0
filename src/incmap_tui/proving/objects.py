"""Whether two object files hold the same code, and if not, a word on what differs."""

import re
from typing import NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import StringTableSection, SymbolTableSection

from incmap_tui.model.text import first_few

# GCC numbers these by counters that every declaration before them moves.
_COUNTED_NAME = re.compile(r"\d*(\._anon_|\._|CSWTCH\.)\d+")
_INITIALISER = ("_GLOBAL__sub_I", "__cxx_global_var_init", "_Z41__static_initialization")
_UNSPECIFIC = "compiles to different object code"


class _Symbol(NamedTuple):
    name: str
    size: int
    place: tuple[object, ...]


class _Contents(NamedTuple):
    sections: list[tuple[str, int, int]]
    symbols: list[_Symbol]


def _uncounted(name: str) -> str:
    return _COUNTED_NAME.sub(r"\1", name)


def _read(path: str) -> _Contents:
    contents = _Contents([], [])
    with open(path, "rb") as file:
        for section in ELFFile(file).iter_sections():
            if isinstance(section, SymbolTableSection):
                for symbol in section.iter_symbols():
                    info = symbol["st_info"]
                    kind = info["bind"], info["type"], symbol["st_other"]["visibility"]
                    place = symbol["st_shndx"], symbol["st_value"], kind
                    name = _uncounted(symbol.name) if info["bind"] == "STB_LOCAL" else symbol.name
                    contents.symbols.append(_Symbol(name, symbol["st_size"], place))
            elif not isinstance(section, StringTableSection):
                data = section.data() + b"%d %d" % (section["sh_flags"], section["sh_addralign"])
                contents.sections.append((_uncounted(section.name), len(data), hash(data)))
    return contents


def _explain(before: dict[str, int], after: dict[str, int]) -> str:
    """From the sizes of the symbols."""
    lost, gained = (
        [name for name in a if name not in b] for a, b in ((before, after), (after, before))
    )
    if any(name.startswith(_INITIALISER) for name in lost):
        return f"{_UNSPECIFIC}: it loses a static initialiser"
    resized = [name for name, size in before.items() if after.get(name, size) != size]
    changes = {"loses": lost, "gains": gained, "changes": resized}
    details = [f"{verb} {first_few(names, 1)}" for verb, names in changes.items() if names]
    return f"{_UNSPECIFIC}: it {', '.join(details)}" if details else _UNSPECIFIC


def difference(before_path: str, after_path: str) -> str:
    """For files whose bytes differ; "" if only the numbers in local names do."""
    try:
        before, after = _read(before_path), _read(after_path)
    except ELFError:  # another format, of which only the bytes can be compared
        return _UNSPECIFIC
    if before == after:
        return ""
    return _explain(*({s.name: s.size for s in side.symbols if s.name} for side in (before, after)))

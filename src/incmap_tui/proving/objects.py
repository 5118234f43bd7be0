"""Works out what an object file means to the linker, and where two object files differ.

Each function and variable has a section of its own. The sections are compared as a graph, from
those that the linker keeps, so their order, local names and unused code make no difference.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from incmap_tui.model.errors import FormatError
from incmap_tui.model.reachable import reachable
from incmap_tui.model.text import first_few
from incmap_tui.proving import elf

# These sections hold debug data, the compiler's own form of the code, or tables derived from it.
_IGNORED = (
    *(".debug", ".zdebug", ".stab", ".comment", ".GCC.command", ".gnu.build", ".note.gnu.prop"),
    *(".gnu.lto_", ".gnu.debuglto_", ".llvm", ".eh_frame", ".sframe", ".ARM.exidx", "__mcount"),
)
_ORDINARY = (".text", ".data", ".bss", ".rodata", ".tdata", ".tbss", ".sdata", ".sbss", ".srodata")
_OF_THE_STANDARD_LIBRARY = re.compile(r"_Z(?:T[VISH]|G[VR])?Z?N?K?(?:S[tabsiod]|9__gnu_cxx|nw|dl)")
_INITIALISER = ("_GLOBAL__sub_I", "__cxx_global_var_init", "_Z41__static_initialization")
_COUNTER = re.compile(r"\.\d+")
_FIRST_SPECIAL_SECTION = 0xFF00  # absolute and common symbols
DIFFERS = "compiles to different object code"


class ObjectPart(NamedTuple):
    """A part is one section of an object file, or one symbol that has no section."""

    name: str  # of its symbol, or else of the nearest that refers to it
    content: bytes  # a digest


class ObjectCode(NamedTuple):
    """This is what matters of an object file when it is compared with another."""

    parts: list[ObjectPart]
    defined: frozenset[str] = frozenset()  # the symbols that it offers to other files
    strong: frozenset[str] = frozenset()  # those that no other file may define
    needed: frozenset[str] = frozenset()  # the symbols that other files must define
    is_elf: bool = True

    @property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(part.content for part in self.parts)).hexdigest()

    @property
    def has_initialiser(self) -> bool:
        return any(part.name.startswith((*_INITIALISER, ".init_array")) for part in self.parts)


def _digest(*values: object, data: bytes = b"") -> bytes:
    return hashlib.sha256(repr(values).encode() + data).digest()


class _SectionGraph:
    """In this graph, a section leads to each section that its relocations refer to."""

    def __init__(self, file: elf.ElfObject) -> None:
        self._sections = file.sections
        self.symbols: dict[int, list[elf.ElfSymbol]] = defaultdict(list)
        for symbol in file.symbols:
            if symbol.name and symbol.kind not in (elf.SECTION_SYMBOL, elf.FILE_SYMBOL):
                self.symbols[symbol.section].append(symbol)

    def _exports(self, number: int) -> list[elf.ElfSymbol]:
        return sorted(symbol for symbol in self.symbols[number] if symbol.binding != elf.LOCAL)

    def _constant(self, relocation: elf.ElfRelocation) -> bytes | None:
        """Return the constant that a relocation refers to, if its section is a pool of them."""
        symbol = relocation.symbol
        section = self._sections.get(symbol.section)
        if not (section and section.flags & elf.MERGED) or section.relocations:
            return None
        start = symbol.value
        if symbol.kind == elf.SECTION_SYMBOL:
            if relocation.addend is None or not 0 <= relocation.addend < section.size:
                return None
            start += relocation.addend
        end = start + section.entry_size
        while section.flags & elf.STRINGS and any(section.data[end - section.entry_size : end]):
            end += section.entry_size
        return section.data[start:end]

    def _targets(self, number: int) -> Iterable[int]:
        return (r.symbol.section for r in self._sections[number].relocations)

    def reach(self, starts: Iterable[int]) -> set[int]:
        return reachable(starts, lambda n: set(self._targets(n)) & self._sections.keys())

    def _is_private(self, number: int, *, keeps_unused: bool) -> bool:
        """Say whether a section matters only if another refers to it."""
        section = self._sections[number]
        symbols = self.symbols[number]
        if self._exports(number) or not section.name.startswith(_ORDINARY):
            return False
        named = [symbol.name for symbol in symbols if not symbol.name.startswith((".L", "$"))]
        if not named:
            return section.name.startswith((".rodata", ".data.rel")) or not section.size
        # If the compiler drops unused code, then any that is left was marked to be kept. Code in
        # a section that was named by hand is also meant to stay.
        return keeps_unused and any(section.name.endswith("." + name) for name in named)

    def _is_standard_instance(self, number: int) -> bool:
        """Say whether a section exports only weak symbols of the standard library."""
        exports = self._exports(number)
        return bool(exports) and all(
            symbol.binding != elf.STRONG and _OF_THE_STANDARD_LIBRARY.match(symbol.name)
            for symbol in exports
        )

    def roots(self, *, keeps_unused: bool) -> list[int]:
        """List the sections that matter even if nothing in this file refers to them."""
        private = {n for n in self._sections if self._is_private(n, keeps_unused=keeps_unused)}
        used = {target for number in self._sections for target in self._targets(number)}
        # Every file makes the instances of standard templates that it needs. So no other file
        # misses one that unused code caused here.
        incidental = set(filter(self._is_standard_instance, self.reach(private - used)))
        return sorted(self._sections.keys() - private - incidental, key=self._order)

    def _order(self, number: int) -> tuple[object, ...]:
        """Return a section's sorting key, which ignores the numbers in local names."""
        names = (_COUNTER.sub("", symbol.name) for symbol in self.symbols[number])
        return self._label(number), sorted(name for name in names if name[:1] not in ".$")

    def _label(self, number: int) -> tuple[list[str], str]:
        """Return a section's exported names, and its own name less what the compiler varies."""
        names = [symbol.name for symbol in self._exports(number)]
        section = self._sections[number]
        if not section.name.startswith((*_ORDINARY, ".gcc_except_table")):
            return names, section.name
        if any(section.name.endswith("." + symbol.name) for symbol in self.symbols[number]):
            return names, section.name.split(".")[1]
        return names, re.sub(r"\d+", "", section.name)

    def parts(self, roots: list[int]) -> list[ObjectPart]:
        """Digest each section that the roots reach, in an order that follows from the code."""
        parts = []
        order = list(roots)  # grows as the loop below meets new sections
        referrers = dict.fromkeys(roots, "")  # the name of the part that first led to each
        places = {number: place for place, number in enumerate(order)}
        for number in order:
            section = self._sections[number]
            exports = self._exports(number)
            named = (s.name for s in exports or self.symbols[number] if s.name[0] not in ".$")
            name = next(named, referrers[number] or section.name)
            links: list[object] = []
            for relocation in section.relocations:
                offset, kind, symbol, addend = relocation
                if (constant := self._constant(relocation)) is not None:
                    if symbol.kind == elf.SECTION_SYMBOL:
                        addend = 0  # it only gave the constant's place in the pool
                    links.append((offset, kind, constant, addend))
                    continue
                if symbol.section in self._sections and symbol.section not in places:
                    places[symbol.section] = len(order)
                    referrers[symbol.section] = name
                    order.append(symbol.section)
                if symbol.binding == elf.LOCAL:
                    links.append((offset, kind, places.get(symbol.section), symbol.value, addend))
                else:
                    links.append((offset, kind, symbol.name, symbol.binding, addend))
            label = self._label(number)[1] if places[number] < len(roots) else ""
            offered = [symbol._replace(section=0) for symbol in exports]
            shape = label, section.flags, section.size, section.alignment, offered, links
            parts.append(ObjectPart(name, _digest(*shape, data=section.data)))
        return parts


def read_object(data: bytes, *, keeps_unused: bool) -> ObjectCode:
    """Reduce an object file to what matters. One that is not ELF is taken as plain bytes.

    `keeps_unused` is true if the compiler leaves in local code and data that nothing refers to.
    """
    try:
        file = elf.read_elf(data, _IGNORED)
    except FormatError:
        return ObjectCode([ObjectPart("", _digest(data=data))], is_elf=False)
    graph = _SectionGraph(file)
    roots = graph.roots(keeps_unused=keeps_unused)
    shared = [symbol for symbol in file.symbols if symbol.binding != elf.LOCAL]
    special = sorted(symbol for symbol in shared if symbol.section >= _FIRST_SPECIAL_SECTION)
    live = graph.reach(roots)
    defined = [symbol for symbol in shared if symbol.section in live] + special
    needed = frozenset(symbol.name for symbol in shared if not symbol.section)
    return ObjectCode(
        parts=graph.parts(roots) + [ObjectPart(s.name, _digest(s)) for s in special],
        defined=frozenset(symbol.name for symbol in defined),
        strong=frozenset(symbol.name for symbol in defined if symbol.binding == elf.STRONG),
        needed=needed,
    )


def _described(**changes: Iterable[str]) -> str:
    """Word a difference from verbs and the symbols of each. Return "" if none has any."""
    listed = {verb.replace("_", " "): sorted(names) for verb, names in changes.items()}
    details = [f"{verb} {first_few(names, 1)}" for verb, names in listed.items() if names]
    return f"{DIFFERS}: it {', '.join(details)}" if details else ""


def link_difference(before: ObjectCode, after: ObjectCode) -> str:
    """Describe a change of symbols that may fail a link, or return "" if there is none."""
    if not (before.is_elf and after.is_elf):
        return ""
    return _described(
        now_needs=after.needed - before.needed,
        loses=before.strong - after.strong,
        gains=after.strong - before.strong,
    )


def difference(before: ObjectCode, after: ObjectCode) -> str:
    """Describe the first difference between two objects, or return "" if there is none."""
    if before.digest == after.digest:
        return link_difference(before, after)
    if not before.is_elf:
        return DIFFERS
    old = {part.name for part in before.parts}
    new = {part.name for part in after.parts}
    if any(name.startswith(_INITIALISER) for name in old - new):
        return f"{DIFFERS}: it loses a static initialiser"
    if before.defined != after.defined:
        lost = before.defined - after.defined
        return _described(loses=lost, gains=after.defined - before.defined)
    if len(old) != len(new):
        return _described(loses=old - new, gains=new - old)
    for old_part, new_part in zip(before.parts, after.parts, strict=False):
        if old_part.content != new_part.content:
            return _described(changes=[old_part.name])
    return DIFFERS

"""Reads the sections, symbols and relocations of an ELF object file."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from incmap_tui.model.errors import FormatError

LOCAL, STRONG = 0, 1  # bindings
SECTION_SYMBOL, FILE_SYMBOL = 3, 4  # kinds
MERGED, STRINGS = 0x10, 0x20  # flags of a section
_NULL, _SYMBOLS, _NAMES, _RELA, _NO_BITS, _REL, _GROUP = 0, 2, 3, 4, 8, 9, 17  # kinds of section
# These sections describe the others, and hold no code or data of the program.
_TABLES = (_NULL, _SYMBOLS, _NAMES, _RELA, _REL, _GROUP)


class ElfSymbol(NamedTuple):
    name: str
    binding: int
    kind: int
    visibility: int
    section: int  # 0 if it is undefined
    value: int
    size: int


class ElfRelocation(NamedTuple):
    offset: int
    kind: int
    symbol: ElfSymbol
    addend: int | None  # None where the section's data holds it


class ElfSection(NamedTuple):
    name: str
    flags: int
    size: int
    alignment: int
    entry_size: int
    data: bytes
    relocations: list[ElfRelocation]


class ElfObject(NamedTuple):
    sections: dict[int, ElfSection]  # by number; tables of symbols and the like are left out
    symbols: list[ElfSymbol]


class _SectionHeader(NamedTuple):
    name_offset: int
    kind: int
    flags: int
    address: int
    offset: int
    size: int
    link: int  # for a table of symbols, the section with their names
    target: int  # for a table of relocations, the section that they apply to
    alignment: int
    entry_size: int


class _Layout(NamedTuple):
    """A layout says how a file stores its numbers, in the notation of `struct`."""

    order: str
    is_64_bit: bool

    @property
    def word(self) -> str:
        return "Q" if self.is_64_bit else "I"


def _name_at(table: bytes, start: int) -> str:
    return table[start : table.index(b"\0", start)].decode(errors="replace")


def _read_symbols(table: bytes, names: bytes, layout: _Layout) -> Iterator[ElfSymbol]:
    fields = "IBBHQQ" if layout.is_64_bit else "IIIBBH"
    for row in struct.iter_unpack(layout.order + fields, table):
        if layout.is_64_bit:
            name_offset, info, visibility, section, value, size = row
        else:
            name_offset, value, size, info, visibility, section = row
        name = _name_at(names, name_offset)
        binding, kind = divmod(info, 16)
        yield ElfSymbol(name, binding, kind, visibility, section, value, size)


def _read_relocations(
    table: bytes, symbols: list[ElfSymbol], layout: _Layout, *, has_addends: bool
) -> Iterator[ElfRelocation]:
    fields = layout.word * 2
    if has_addends:
        fields += layout.word.lower()  # an addend is signed
    number_of_kinds = 1 << 32 if layout.is_64_bit else 1 << 8
    for row in struct.iter_unpack(layout.order + fields, table):
        symbol_number, kind = divmod(row[1], number_of_kinds)
        addend = row[2] if has_addends else None
        yield ElfRelocation(row[0], kind, symbols[symbol_number], addend)


def _read(data: bytes, ignored: tuple[str, ...]) -> ElfObject:
    layout = _Layout(order="<" if data[5] == 1 else ">", is_64_bit=data[4] == 2)
    file_header = struct.unpack_from(f"{layout.order}24x3{layout.word}10x3H", data)
    _, _, start, header_size, count, section_of_names = file_header
    header_fields = f"{layout.order}2I4{layout.word}2I2{layout.word}"
    rows = struct.iter_unpack(header_fields, data[start : start + header_size * count])
    headers = list(map(_SectionHeader._make, rows))
    contents = [b"" if h.kind == _NO_BITS else data[h.offset : h.offset + h.size] for h in headers]
    sections = {}
    symbols: list[ElfSymbol] = []
    for number, (header, content) in enumerate(zip(headers, contents, strict=True)):
        name = _name_at(contents[section_of_names], header.name_offset)
        if header.kind == _SYMBOLS:
            symbols += _read_symbols(content, contents[header.link], layout)
        elif header.kind not in _TABLES and not name.startswith(ignored):
            sections[number] = ElfSection(
                name, header.flags, header.size, header.alignment, header.entry_size, content, []
            )
    for header, content in zip(headers, contents, strict=True):
        if header.kind in (_REL, _RELA) and header.target in sections:
            found = _read_relocations(content, symbols, layout, has_addends=header.kind == _RELA)
            sections[header.target].relocations.extend(found)
    if not sections:  # the file's header gives a count above 65,279 as 0
        raise FormatError("it has too many sections")
    return ElfObject(sections, symbols)


def read_elf(data: bytes, ignored: tuple[str, ...]) -> ElfObject:
    """Read an object file, without the sections whose names start with one of `ignored`.

    Raises `FormatError` if the file is not ELF, or cannot be read.
    """
    if not data.startswith(b"\x7fELF"):
        raise FormatError("it is not ELF")
    try:
        return _read(data, ignored)
    except (struct.error, IndexError, ValueError) as error:
        raise FormatError("it is a kind of ELF that is not known") from error

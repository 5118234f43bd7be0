"""The sections, symbols and relocations of an ELF object file."""

import struct
from typing import NamedTuple

from incmap_tui.model.errors import FormatError

LOCAL, STRONG = 0, 1  # bindings
SECTION_SYMBOL, FILE_SYMBOL = 3, 4  # kinds
MERGED, STRINGS = 0x10, 0x20  # flags of a section
_SYMBOLS, _RELA, _NO_BITS, _REL = 2, 4, 8, 9
_TABLES = (0, _SYMBOLS, 3, _RELA, _REL, 17)  # with the names of things, and their groups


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
    sections: dict[int, ElfSection]  # by their numbers, less the tables
    symbols: list[ElfSymbol]


def _name_at(table: bytes, start: int) -> str:
    return table[start : table.index(b"\0", start)].decode(errors="replace")


def _read(data: bytes, ignored: tuple[str, ...]) -> ElfObject:
    is_wide, order = data[4] == 2, "<" if data[5] == 1 else ">"
    word = "Q" if is_wide else "I"
    start, size, count, names = struct.unpack_from(f"{order}24x2{word}{word}10x3H", data)[2:]
    header = struct.Struct(f"{order}2I4{word}2I2{word}")
    headers = list(header.iter_unpack(data[start : start + size * count]))
    contents = [b"" if h[1] == _NO_BITS else data[h[4] : h[4] + h[5]] for h in headers]
    sections, symbols = {}, []
    for number, (name, kind, flags, _, _, size, link, _, alignment, entry) in enumerate(headers):
        name, content = _name_at(contents[names], name), contents[number]
        if kind == _SYMBOLS:
            for row in struct.iter_unpack(order + ("IBBHQQ" if is_wide else "IIIBBH"), content):
                place, info, other, *rest = row if is_wide else (row[0], *row[3:], *row[1:3])
                symbol_name = _name_at(contents[link], place)
                symbols.append(ElfSymbol(symbol_name, info >> 4, info & 15, other, *rest))
        elif kind not in _TABLES and not name.startswith(ignored):
            sections[number] = ElfSection(name, flags, size, alignment, entry, content, [])
    shift = 32 if is_wide else 8
    for (_, kind, *_, target, _, _), content in zip(headers, contents, strict=True):
        if kind in (_REL, _RELA) and target in sections:
            layout = order + word * 2 + word.lower() * (kind == _RELA)
            for offset, info, *addend in struct.iter_unpack(layout, content):
                symbol, how = symbols[info >> shift], info & ((1 << shift) - 1)
                relocation = ElfRelocation(offset, how, symbol, addend[0] if addend else None)
                sections[target].relocations.append(relocation)
    if not sections:  # the header has no room for a count above 65,279
        raise FormatError("it has too many sections")
    return ElfObject(sections, symbols)


def read_elf(data: bytes, ignored: tuple[str, ...]) -> ElfObject:
    """`ignored` are the starts of names of sections. Raises `FormatError`."""
    if not data.startswith(b"\x7fELF"):
        raise FormatError("it is not ELF")
    try:
        return _read(data, ignored)
    except (struct.error, IndexError, ValueError) as error:
        raise FormatError("it is a kind of ELF that is not known") from error

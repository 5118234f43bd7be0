"""Writing TOML, which the standard library only reads."""

import json
import re
from collections.abc import Iterator, Mapping

_WIDTH = 100
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else _inline(name)


def _inline(value: object) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(k)} = {_inline(v)}" for k, v in value.items()) + "}"
    # JSON spells these as TOML does, but leaves some control characters as they are.
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", text)


def _assignment(name: str, value: object) -> Iterator[str]:
    line = f"{_key(name)} = {_inline(value)}"
    if not isinstance(value, list):
        yield line
    elif len(line) > _WIDTH or any(isinstance(item, list) for item in value):
        yield from (f"{_key(name)} = [", *(f"  {_inline(item)}," for item in value), "]")
    else:
        yield line


def toml_text(values: Mapping[str, object], comments: Mapping[str, str]) -> str:
    """A key such as `check.allow` goes into its table. A comment stands above its key."""
    tables: dict[str, list[str]] = {"": []}
    for key, value in values.items():
        table, _, name = key.rpartition(".")
        lines = tables.setdefault(table, [f"[{table}]"])
        if value and key in comments:
            lines.append(f"# {comments[key]}")
        lines += _assignment(name, value)
    return "\n\n".join("\n".join(lines) for lines in tables.values() if lines) + "\n"

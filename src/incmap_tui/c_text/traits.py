"""Templates that reach a class by way of a trait, so that their users never name it."""

import re
from collections.abc import Iterator

from incmap_tui.c_text.tokens import is_name, stretches_of

_SPECIALISATION = re.compile(r"> (?:struct|class) (?:\w+ :: )*(\w+) <([^;{}]*)(?:\{([^{}]*))?")
_ALIAS = re.compile(r"\b(?:using|typedef) ([^;]*)")
_TEMPLATE_HEAD = re.compile(r"\btemplate <([^;{}]*)")
_DECLARED = re.compile(r"\b(\w+) \(|> (?:struct|class|using) (\w+)")


def _spaced(text: str) -> str:
    return " ".join(
        token for word, tokens, _, _ in stretches_of(text) if not word for token in tokens
    )


def traits_in(text: str) -> dict[str, set[str]]:
    """Map each name that a specialisation has an alias for, or derives from, to its templates."""
    traits: dict[str, set[str]] = {}
    for trait, head, body in _SPECIALISATION.findall(_spaced(text)):
        words = " ".join([head.partition("> : ")[2], *_ALIAS.findall(body)]).split()
        for name in filter(is_name, words):
            traits.setdefault(name, set()).add(trait)
    return traits


def templates_in(text: str) -> Iterator[str]:
    """Yield the name of each function, class or alias that follows a template's head."""
    for head in _TEMPLATE_HEAD.findall(_spaced(text)):
        yield from filter(is_name, map("".join, _DECLARED.findall(head)))

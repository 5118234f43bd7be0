"""Other people's text in Markdown, where it must stay text."""

import re


def code(text: str) -> str:
    """A code span, inside which Markdown and HTML mean nothing."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def escaped(prose: str) -> str:
    return re.sub(r"([*_`<\[\\])", r"\\\1", prose)

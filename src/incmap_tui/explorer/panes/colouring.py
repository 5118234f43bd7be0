"""Source text in colour, by Rich's highlighter."""

from collections.abc import Iterator, Sequence

from rich.style import Style as RichStyle

from incmap_tui.c_text.lines import SourceLine
from incmap_tui.explorer.content.lines import Line, Span, Style
from incmap_tui.queries.scope import Scope
from incmap_tui.queries.source import open_source_text

_STYLE_OF_TOKEN: dict[tuple[str, ...], Style] = {
    ("Comment",): "dim",
    ("Comment", "Preproc"): "directive",
    ("Comment", "PreprocFile"): "path",
    ("Keyword",): "keyword",
    ("Literal",): "literal",
}
# Rich gives styles, not kinds of token, so each kind gets a style that tells it from the rest.
_THEME = {token: RichStyle(color=f"color({n})") for n, token in enumerate(_STYLE_OF_TOKEN)}
_OUR_STYLE: dict[object, Style] = {_THEME[token]: name for token, name in _STYLE_OF_TOKEN.items()}
_LONGEST_LINE = 400  # more than any pane shows; the highlighter is slow on longer ones
_BLOCK = 200  # lines


def colour(lines: Sequence[SourceLine]) -> list[Line]:
    from rich.syntax import ANSISyntaxTheme, Syntax  # it imports Pygments

    code = "\n".join(line.text[:_LONGEST_LINE] for line in lines) + "\n"
    text = Syntax(code, "cpp", theme=ANSISyntaxTheme(_THEME)).highlight(code)
    coloured: list[Line] = []
    for line in list(text.split(allow_blank=True))[: len(lines)]:
        spans: list[Span] = []
        done = 0
        for start, end, style in line.spans:
            if style in _OUR_STYLE:
                spans += [(line.plain[done:start], ""), (line.plain[start:end], _OUR_STYLE[style])]
                done = end
        coloured.append([*spans, (line.plain[done:], "")])
    return coloured


def _blocks(lines: Sequence[SourceLine]) -> Iterator[Sequence[SourceLine]]:
    """For choice, each starts at a line that is seldom inside a comment."""
    start = 0
    for end, line in enumerate(lines):
        if end - start >= (_BLOCK if line.text.startswith(("}", "#")) else 10 * _BLOCK):
            yield lines[start:end]
            start = end
    yield lines[start:]


def colour_file(scope: Scope, node: int) -> list[Line]:
    """In blocks, so that the work can pause for keys."""
    text = scope.ask(open_source_text).read(node)
    lines = text.lines if text else []
    coloured: list[Line] = []
    for block in _blocks(lines):
        scope.progress("Colouring", len(coloured), len(lines))
        coloured += colour(block)
    return coloured

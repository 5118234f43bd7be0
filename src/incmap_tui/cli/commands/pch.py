"""`incmap pch`: the headers to precompile."""

import os
from collections import defaultdict
from collections.abc import Iterator

from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.finding import require_build
from incmap_tui.export.pch_files import MARK, build_lines, file_name, header_text
from incmap_tui.model.errors import InputError
from incmap_tui.model.pch import HIDES_INCLUDES, PchAdvice, PchGroup, PchHeader
from incmap_tui.model.text import clean, first_few
from incmap_tui.model.units import time_change
from incmap_tui.queries.pch import advise_pch
from incmap_tui.storage.files import cause_of, read_text, write_atomically

_CAUSES_SHOWN = 5
_OUTPUT = """The largest group's header goes to stdout, and the report to stderr.
The build is compiled with the header and without, in a temporary folder."""


def add_arguments(parser: options.Parser) -> None:
    parser.epilog = _OUTPUT
    options.add_input_options(parser)
    options.add_json(parser)
    parser.add_path("--output", metavar="DIR", help="write the header of every group here")
    options.add_setting(parser, "commits")


def _spellings(headers: list[PchHeader]) -> list[str]:
    return [clean(header.spelling) for header in headers]


def _group_fields(group: PchGroup, place: int, top: str) -> dict[str, object]:
    return {
        "headers": _spellings(group.headers),
        "sources": group.sources,
        "skipped": [{"source": s, "reason": cause} for s, cause in group.skipped.items()],
        "language": group.language,
        "targets": [target.name for target in group.targets],
        "seconds_before": round(group.seconds_before, 2),
        "seconds_after": round(group.seconds_after, 2),
        "present": group.present or None,
        "add": _spellings(group.to_add),
        "drop": _spellings(group.to_drop),
        "file": file_name(group, place),
        "build_lines": list(build_lines(group, file_name(group, place), top)),
    }


def _fields(advice: PchAdvice, top: str) -> dict[str, object]:
    return {
        "seconds_before": round(advice.seconds_before, 2),
        "seconds_after": round(advice.seconds_after, 2),
        "groups": [_group_fields(group, place, top) for place, group in enumerate(advice.groups)],
        "left_out": [{"header": name, "reason": cause} for name, cause in advice.left_out.items()],
        "notes": advice.notes,
    }


def _group_lines(group: PchGroup, place: int, top: str) -> Iterator[str]:
    name = file_name(group, place)
    yield f"{name}, for {group.title}: {time_change(group.seconds_before, group.seconds_after)}"
    yield from (f"  Skip {source}: {cause}" for source, cause in group.skipped.items())
    if not group.present:
        yield from ("", *build_lines(group, name, top))
    for verb, headers in (("Add to", group.to_add), ("Drop from", group.to_drop)):
        if headers:
            yield f"  {verb} {group.present}: {' '.join(_spellings(headers))}"
    yield ""


def _report(advice: PchAdvice, top: str, *, is_written: bool) -> Iterator[str]:
    for place, group in enumerate(advice.groups):
        yield from _group_lines(group, place, top)
    by_cause = defaultdict(list)
    for name, cause in advice.left_out.items():
        by_cause[cause].append(name)
    for cause, names in list(by_cause.items())[:_CAUSES_SHOWN]:
        yield f"Left out {first_few(names)}: {cause}."
    yield from (*advice.notes, advice.verdict)
    if advice.groups[1:] and not is_written:
        yield "Only the first header is printed; --output DIR writes them all."
    if advice.groups:
        yield HIDES_INCLUDES


def _write_headers(advice: PchAdvice, folder: str) -> None:
    texts = {
        os.path.join(folder, file_name(group, place)): header_text(group)
        for place, group in enumerate(advice.groups)
    }
    for path in filter(os.path.lexists, texts):
        if not read_text(path).startswith(MARK):
            raise InputError(path, "not a header that incmap wrote, so it is left as it is")
    for path, text in texts.items():
        write_atomically(path, text.encode())


def run(context: Context) -> int:
    args = context.args
    require_build(args, "pch compiles the project")
    top = context.scope.project.checkout
    try:
        if args.output:
            os.makedirs(args.output, exist_ok=True)  # now, and not after the long work
    except OSError as error:
        raise InputError(args.output, f"{cause_of(error)} (--output)") from error
    advice = context.scope.ask(advise_pch)
    if args.json:
        context.print_json(_fields(advice, top))
    else:
        if advice.groups:
            context.print_document(header_text(advice.groups[0]))
        context.report(_report(advice, top, is_written=bool(args.output)))
    if args.output:
        _write_headers(advice, args.output)
    return 0

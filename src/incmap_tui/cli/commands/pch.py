"""`incmap pch`: the headers to precompile."""

import os
from collections import defaultdict
from collections.abc import Iterator

from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.finding import require_build
from incmap_tui.export.pch_files import build_lines, header_text, is_unedited, needs_header_file
from incmap_tui.model.errors import InputError
from incmap_tui.model.pch import HIDES_INCLUDES, BuildSystem, PchAdvice, PchGroup, PchHeader
from incmap_tui.model.text import clean, count_of, first_few, from_here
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


def _group_fields(group: PchGroup, folder: str) -> dict[str, object]:
    return {
        "headers": _spellings(group.headers),
        "sources": group.sources,
        "skipped": [{"source": s, "reason": cause} for s, cause in group.skipped.items()],
        "language": group.language,
        "targets": group.target_names,
        "seconds_before": round(group.seconds_before, 2),
        "seconds_after": round(group.seconds_after, 2),
        "present": group.present or None,
        "add": _spellings(group.to_add),
        "drop": _spellings(group.to_drop),
        "file": group.file_name,
        "build_lines": build_lines(group, folder),
    }


def _fields(advice: PchAdvice, folder: str) -> dict[str, object]:
    return {
        "seconds_before": round(advice.seconds_before, 2),
        "seconds_after": round(advice.seconds_after, 2),
        "tried": advice.was_tried,
        "groups": [_group_fields(group, folder) for group in advice.groups],
        "left_out": [{"header": name, "reason": cause} for name, cause in advice.left_out.items()],
        "notes": advice.notes,
    }


def _with_conditions(header: PchHeader) -> str:
    if header.opening_lines:
        return clean(f"{header.spelling} (under {', '.join(header.opening_lines)})")
    return clean(header.spelling)


def _group_lines(group: PchGroup, folder: str, *, is_written: bool) -> Iterator[str]:
    change = time_change(group.seconds_before, group.seconds_after)
    yield f"{group.file_name}, for {group.title}: {change}"
    yield from (f"  Skip {source}: {cause}" for source, cause in group.skipped.items())
    if needs_header_file(group) and not is_written:
        path = from_here(os.path.join(folder, group.file_name))
        yield f"  Meson's or make's lines expect the header in {path}"
    if not group.present and (target := group.targets[0]).system == BuildSystem.MESON:
        yield f"  The target is in {from_here(os.path.join(target.folder, 'meson.build'))}"
    if lines := build_lines(group, folder):
        yield from ("", *lines)
    listing = group.present
    if os.path.basename(listing).startswith("cmake_pch."):  # CMake would write it anew
        listing = "the target's precompiled headers in CMakeLists.txt"
    if group.to_add:
        yield f"  Add to {listing}: {' '.join(map(_with_conditions, group.to_add))}"
    if group.to_drop:
        yield f"  Drop from {listing}: {' '.join(_spellings(group.to_drop))}"
    yield ""


def _left_out_lines(left_out: dict[str, str]) -> Iterator[str]:
    by_cause = defaultdict(list)
    for name, cause in left_out.items():
        by_cause[cause].append(name)
    causes = list(by_cause)
    for cause in causes[:_CAUSES_SHOWN]:
        yield f"Left out {first_few(by_cause[cause])}: {cause}."
    if rest := sum(len(by_cause[cause]) for cause in causes[_CAUSES_SHOWN:]):
        yield f"Left out {count_of(rest, 'other header')}; --json gives each with its reason."


def _report(advice: PchAdvice, folder: str, *, is_written: bool) -> Iterator[str]:
    for group in advice.groups:
        yield from _group_lines(group, folder, is_written=is_written)
    yield from _left_out_lines(advice.left_out)
    yield from (*advice.notes, advice.verdict)
    if any(map(needs_header_file, advice.groups[1:])) and not is_written:
        yield "Only the first header is printed; --output DIR writes them all."
    if advice.groups:
        yield HIDES_INCLUDES


def _write_headers(advice: PchAdvice, folder: str) -> None:
    texts = {
        os.path.join(folder, group.file_name): header_text(group, folder) for group in advice.groups
    }
    for path in filter(os.path.lexists, texts):
        if not is_unedited(read_text(path)):
            cause = "edited, or not written by incmap, so no header is written; move it away first"
            raise InputError(from_here(path), cause)
    for path, text in texts.items():
        write_atomically(path, text.encode())


def run(context: Context) -> int:
    args = context.args
    require_build(args, "pch compiles the project")
    folder = os.path.realpath(args.output or context.scope.project.checkout)
    try:
        if args.output:
            os.makedirs(args.output, exist_ok=True)  # now, and not after the long work
    except OSError as error:
        raise InputError(args.output, f"{cause_of(error)} (--output)") from error
    advice = context.scope.ask(advise_pch)
    if args.json:
        context.print_json(_fields(advice, folder))
    else:
        if advice.groups:
            context.print_document(header_text(advice.groups[0], folder))
        context.report(_report(advice, folder, is_written=bool(args.output)))
    if args.output:
        _write_headers(advice, folder)
    return 0

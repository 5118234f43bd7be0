"""The `incmap` command: answers without the explorer. It never imports Textual."""

import argparse
import re
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from incmap_tui.cli import options, terminal
from incmap_tui.cli.options import Parser, count, positive

if TYPE_CHECKING:
    from incmap_tui.analysis.checks import Allowance

_EXAMPLES = """examples:
  incmap deps main.cpp --docs build/html     what does it pull in?
  incmap rdeps common.h                      who includes it?
  incmap rdeps a.h b.h --roots-only          which source files must be rebuilt?
  incmap why spdlog.h '<mutex>'              why is it included, and what frees it?
  incmap cuts --limit 5 --demo               what should I cut? (on the demo site)
  incmap export --format json > base.json    keep a baseline, then in CI:
  incmap check --baseline base.json --max-growth 5% --forbid 'core/*' 'ui/*'

A FILE is an id, a unique path suffix or a base name, or '<vector>' for an external.
Exit codes: 0 an answer; 1 "no" (no chain, a failed check); 2 bad usage or unreadable input.
`incmap-tui` explores the same data by keyboard."""

_COLUMNS = """columns:
  share        The part of the total that comes in with this file; shares overlap.
  pulls in     The weight of all that the file reaches, each once.
  included by  How many files reach it, directly or not."""

_SAVES = """columns:
  saves  How far the total falls when this include alone is removed.

The total is the sum, over the roots, of the weight of each and all that it reaches."""


def _allowance(text: str) -> "Allowance":
    from incmap_tui.analysis.checks import Allowance

    if not re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?%?", text):
        raise argparse.ArgumentTypeError(
            f"expected a number or a percentage such as 5%, not {text!r}"
        )
    return Allowance(float(text.removesuffix("%")), text.endswith("%"))


class _Commands:
    def __init__(self, parser: Parser) -> None:
        self._group = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(
        self, name: str, handler: str, summary: str, *, epilog: str = "", docs: bool = True
    ) -> Parser:
        """`handler` is imported only when its command runs, which keeps start-up short."""
        parser = self._group.add_parser(
            name, help=summary, description=summary, epilog=epilog or None
        )
        parser.set_defaults(handler=handler)
        if docs:
            parser.add_path(
                "--docs",
                metavar="PATH",
                action="append",
                default=[],
                help="Doxygen output (repeatable; default: found from the current folder)",
            )
            parser.add_argument("--demo", action="store_true", help="use the demo site")
        if name != "export":
            parser.add_argument("--json", action="store_true", help="print JSON")
        options.add_loading_options(parser)
        return parser


def _add_depth(parser: Parser, meaning: str = "follow at most N includes") -> None:
    parser.add_argument("--depth", type=positive, metavar="N", help=meaning)


def _add_limit(parser: Parser) -> None:
    parser.add_argument(
        "--limit", type=count, default=20, metavar="N", help="rows to show (default: 20; 0: all)"
    )


def _add_pairs(parser: Parser, name: str, metavar: tuple[str, str], meaning: str) -> None:
    parser.add_argument(name, nargs=2, metavar=metavar, action="append", default=[], help=meaning)


def _add_file_commands(commands: _Commands) -> None:
    layers = commands.add("layers", "layers.run", "list one map row by row")
    layers.add_path(
        "target", metavar="MAP", help="a map file, - for standard input, or a FILE with --docs"
    )
    layers.add_argument(
        "--included-by", action="store_true", help="for a FILE, its included-by graph"
    )
    layers.add_argument(
        "--full", action="store_true", help="for a FILE, the full graph in rows of our own"
    )

    deps = commands.add("deps", "walks.deps", "what a file pulls in")
    deps.add_path("file", metavar="FILE")
    _add_depth(deps)

    rdeps = commands.add(
        "rdeps", "walks.rdeps", "what includes a file, and so is rebuilt when it changes"
    )
    rdeps.add_path("files", metavar="FILE", nargs="+")
    _add_depth(rdeps)
    rdeps.add_argument("--roots-only", action="store_true", help="print just the roots, one a line")
    rdeps.add_argument(
        "--roots",
        metavar="GLOB",
        action="append",
        default=[],
        help="the roots (default: the source files)",
    )

    why = commands.add(
        "why", "walks.why", "the shortest chain from A to B, and the fewest includes that hold it"
    )
    why.add_path("a", metavar="A")
    why.add_path("b", metavar="B")


def _add_site_commands(commands: _Commands) -> None:
    top = commands.add("top", "surveys.top", "the heaviest files", epilog=_COLUMNS)
    top.add_argument(
        "--sort",
        choices=("share", "pulls-in", "included-by"),
        default="share",
        help="the column to sort by",
    )
    _add_limit(top)
    options.add_cost_options(top)

    cuts = commands.add(
        "cuts", "surveys.cuts", "includes ranked by what removing them saves", epilog=_SAVES
    )
    _add_limit(cuts)
    cuts.add_path(
        "--plan", metavar="FILE", help="apply this plan; --cut and --keep are added to it"
    )
    _add_pairs(cuts, "--cut", ("A", "B"), "suppose that A no longer includes B (repeatable)")
    _add_pairs(cuts, "--keep", ("A", "B"), "mark A's include of B as must keep (repeatable)")
    cuts.add_argument(
        "--markdown", action="store_true", help="print the plan as a Markdown checklist"
    )
    options.add_cost_options(cuts)

    cycles = commands.add("cycles", "surveys.cycles", "knots of files that include one another")
    cycles.add_argument(
        "--all", action="store_true", help="unfold deliberate pairs such as x.h and x-inl.h"
    )

    dirs = commands.add("dirs", "surveys.dirs", "which folder includes which")
    _add_depth(
        dirs, "folder levels below the common prefix (default: the first to spread the files)"
    )
    dirs.add_argument("--includes", action="store_true", help="list the includes behind each count")

    diff = commands.add(
        "diff", "comparisons.diff", "what changed between two sites, exports or maps", docs=False
    )
    diff.add_path("old", metavar="OLD")
    diff.add_path("new", metavar="NEW")
    options.add_cost_options(diff)

    check = commands.add(
        "check", "comparisons.check", "fail CI on new cycles, growth or forbidden includes"
    )
    check.add_path(
        "--baseline", metavar="OLD", help="a site or exported JSON; fail on cycles that it lacks"
    )
    check.add_argument(
        "--max-growth", type=_allowance, metavar="N[%]", help="fail if the total grew by more"
    )
    check.add_argument(
        "--no-cycles", action="store_true", help="fail on any cycle but a deliberate pair"
    )
    _add_pairs(
        check,
        "--forbid",
        ("FROM", "TO"),
        "fail if a file matching the glob FROM reaches one matching TO",
    )
    check.add_argument("--direct", action="store_true", help="--forbid counts direct includes only")
    options.add_cost_options(check)

    export = commands.add("export", "walks.export", "write the graph for other tools")
    export.add_path("file", metavar="FILE", nargs="?", help="only this file and what it reaches")
    export.add_argument(
        "--format",
        choices=("json", "dot", "mermaid", "graphml", "csv"),
        default="json",
        help="(default: json)",
    )
    export.add_argument(
        "--included-by", action="store_true", help="for a FILE, what reaches it instead"
    )
    _add_depth(export)


def build_parser() -> Parser:
    parser = Parser(
        prog="incmap",
        description="Answers about the include graphs in Doxygen documentation.",
        epilog=_EXAMPLES,
    )
    options.add_program_options(parser)
    commands = _Commands(parser)
    _add_file_commands(commands)
    _add_site_commands(commands)
    return parser


def _dispatch(arguments: Sequence[str] | None) -> int:
    args = build_parser().parse_args(arguments)
    from incmap_tui.cli.context import Context

    module, _, function = args.handler.partition(".")
    context = Context(args)
    try:
        code: int = getattr(import_module(f"incmap_tui.cli.{module}"), function)(context)
    finally:
        context.progress.clear()
    return 2 if context.had_unreadable_input else code


def main(arguments: Sequence[str] | None = None) -> int:
    return terminal.run("incmap", lambda: _dispatch(arguments))

"""`incmap check`: rules for CI."""

import argparse

from incmap_tui.analysis.checks import Allowance
from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import chain_lines, ids_of
from incmap_tui.model.errors import UserError
from incmap_tui.model.text import count_of
from incmap_tui.model.units import SECONDS
from incmap_tui.queries.checks import Ban, Rules, check_rules
from incmap_tui.storage.project_file import ALLOWANCE, FILE_NAME


def _parse_allowance(text: str) -> Allowance:
    if not ALLOWANCE.fullmatch(text):
        raise argparse.ArgumentTypeError(
            f"expected a number or a percentage such as 5%, not {text!r}"
        )
    return Allowance(float(text.removesuffix("%")), percent=text.endswith("%"))


def add_arguments(parser: options.Parser) -> None:
    options.add_input_options(parser)
    options.add_json(parser)
    parser.add_path(
        "--baseline", metavar="OLD", help="docs or exported JSON; fail on cycles that it lacks"
    )
    options.add_since(parser)
    parser.add_argument(
        "--max-growth", type=_parse_allowance, metavar="N[%]", help="fail if the total grew by more"
    )
    parser.add_argument(
        "--no-cycles", action="store_true", help="fail on any cycle but a deliberate pair"
    )
    parser.add_pairs(
        "--forbid", ("FROM", "TO"), "fail if a file matching the glob FROM reaches one matching TO"
    )
    parser.add_argument(
        "--direct", action="store_true", help="--forbid counts direct includes only"
    )
    options.add_cost_options(parser)


def _read_rules(context: Context) -> Rules:
    """From the flags, and from the project's file where they are silent."""
    args = context.args
    if args.weight == SECONDS.name:
        raise UserError("seconds are too noisy for a check: use --weight bytes")
    if args.since is not None:
        if args.baseline:
            raise UserError("give --baseline or --since, not both")
        context.scan_for_revision()
    has_baseline = bool(args.baseline) or args.since is not None
    if args.max_growth and not has_baseline:
        raise UserError("--max-growth needs --baseline or --since")
    paths, saved = context.paths, context.project_file.values
    max_growth, no_cycles = args.max_growth, args.no_cycles or saved.get("check.no-cycles", False)
    bans = tuple(Ban(*globs) for globs in args.forbid or saved.get("check.forbid", ()))
    if not (has_baseline or bans or no_cycles):
        raise UserError("nothing to check: give --baseline, --since, --no-cycles or --forbid")
    if not max_growth and "check.max-growth" in saved:
        max_growth = _parse_allowance(str(saved["check.max-growth"]))
        if not has_baseline:
            context.warn(f"{FILE_NAME}: max-growth is checked only with --since or --baseline")
    baseline = None
    if args.since is not None:
        baseline = context.load_revision(paths, args.since)
    elif args.baseline:
        baseline = context.load([args.baseline], is_baseline=True)
    direct_only = args.direct or saved.get("check.direct", False)
    return Rules(baseline, max_growth, no_cycles, bans, direct_only)


def run(context: Context) -> int:
    args, rules = context.args, _read_rules(context)
    graph = context.graph
    failures, idle_bans, trust, mismatch = context.scope.ask(check_rules, rules)
    if rules.max_growth:
        context.warn_of_few_roots()
    if rules.max_growth and mismatch:
        context.warn(mismatch)
    for ban in idle_bans:
        context.warn(f"--forbid: {ban.to_glob} matches no file")
    if args.json:
        records = [
            {
                "rule": f.rule,
                "message": f.message,
                "chain": ids_of(graph, f.chain),
                "joins_earlier": f.joins_earlier,
            }
            for f in failures
        ]
        context.print_json({"ok": not failures, "failures": records}, trust)
    else:
        for failure in failures:
            lines = [f"FAIL: {failure.message}", *chain_lines(graph, failure.chain)]
            context.print_lines(lines + ["  → and on, as above"] * failure.joins_earlier)
        verdict = f"{count_of(len(failures), 'failure')}." if failures else "All checks passed."
        context.print_lines([verdict], trust)
    return 1 if failures else 0

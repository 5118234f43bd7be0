"""`incmap check`: rules for CI."""

import argparse
import re

from incmap_tui.analysis.checks import Allowance
from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.formatting import chain_lines, ids_of
from incmap_tui.model.errors import UserError
from incmap_tui.model.text import count_of
from incmap_tui.queries.checks import Ban, Rules, check_rules


def _parse_allowance(text: str) -> Allowance:
    if not re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?%?", text):
        raise argparse.ArgumentTypeError(
            f"expected a number or a percentage such as 5%, not {text!r}"
        )
    return Allowance(float(text.removesuffix("%")), percent=text.endswith("%"))


def add_arguments(parser: options.Parser) -> None:
    options.add_input_options(parser)
    options.add_json(parser)
    parser.add_path(
        "--baseline", metavar="OLD", help="a site or exported JSON; fail on cycles that it lacks"
    )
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


def run(context: Context) -> int:
    args = context.args
    if args.max_growth and not args.baseline:
        raise UserError("--max-growth needs --baseline")
    if not (args.baseline or args.forbid or args.no_cycles):
        raise UserError("nothing to check: give --baseline, --no-cycles or --forbid")
    graph = context.graph
    rules = Rules(
        baseline=context.load([args.baseline], is_baseline=True) if args.baseline else None,
        max_growth=args.max_growth,
        no_cycles=args.no_cycles,
        bans=tuple(Ban(*globs) for globs in args.forbid),
        direct_only=args.direct,
    )
    failures, idle_bans, trust, mismatch = context.scope.ask(check_rules, rules)
    if args.max_growth:
        context.warn_of_few_roots()
    if args.max_growth and mismatch:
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

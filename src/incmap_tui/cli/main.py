"""The `incmap` command: answers without the explorer. It never imports Textual."""

import sys
from collections.abc import Iterable, Sequence
from importlib import import_module

from incmap_tui.cli import options, terminal
from incmap_tui.cli.commands import COMMANDS

_EXAMPLES = """examples:
  incmap deps main.cpp                       what does it pull in?
  incmap rdeps common.h --docs build/html    who includes it?
  incmap rdeps a.h b.h --roots-only          which source files must be rebuilt?
  incmap why spdlog.h '<mutex>'              why is it included, and what frees it?
  incmap cuts --limit 5 --demo               what should I cut? (on the demo site)
  incmap cuts --build build                  the same in bytes, from compile_commands.json
  incmap prove --build build --patch         compile the best cuts, and print those that hold
  incmap diff main                           what did my branch add?
  incmap top --sort churn                    what do we rebuild all day?
  incmap check --since main --max-growth 5% --forbid 'core/*' 'ui/*'

A FILE is an id, a unique path suffix or a base name, or '<vector>' for an external.
Exit codes: 0 an answer; 1 "no" (no chain, a failed check); 2 bad usage or unreadable input.
`incmap-tui` explores the same data by keyboard."""


def build_parser(wanted: Iterable[str] = COMMANDS) -> options.Parser:
    """Only the wanted commands are imported, which keeps start-up short."""
    parser = options.Parser(
        prog="incmap",
        description="Answers about the includes of a checkout, a build or Doxygen's output.",
        epilog=_EXAMPLES,
    )
    options.add_program_options(parser)
    group = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in wanted:
        command_parser = group.add_parser(name, help=COMMANDS[name], description=COMMANDS[name])
        command = import_module(f"incmap_tui.cli.commands.{name}")
        command.add_arguments(command_parser)
        options.add_loading_options(command_parser)
        command_parser.set_defaults(run=command.run)
    return parser


def _dispatch(arguments: Sequence[str]) -> int:
    from incmap_tui.cli.context import Context  # once the collector keeps out of the imports

    names_a_command = bool(arguments) and arguments[0] in COMMANDS
    args = build_parser(arguments[:1] if names_a_command else COMMANDS).parse_args(
        options.join_flag_values(arguments)
    )
    context = Context(args)
    try:
        code: int = args.run(context)
    finally:
        context.progress.clear()
    return 2 if context.had_unreadable_input else code


def main(arguments: Sequence[str] | None = None) -> int:
    return terminal.run(
        "incmap", lambda: _dispatch(sys.argv[1:] if arguments is None else arguments)
    )

"""`incmap check` tests a project against the rules in `rules/`, for CI."""

from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.declared_options import add_flags, read_flags
from incmap_tui.cli.merge_failures import with_merge_failures
from incmap_tui.cli.rule_report import failure_fields, failure_lines
from incmap_tui.cli.whole_checkout import remedy_for_rules_below, scan_where_the_rules_are
from incmap_tui.model.errors import UserError
from incmap_tui.model.options import options_of
from incmap_tui.model.project import Project
from incmap_tui.model.text import count_of
from incmap_tui.model.units import SECONDS
from incmap_tui.rules.checking import CheckResult, check_rules
from incmap_tui.rules.registry import RULES
from incmap_tui.rules.rule_set import RuleSet, read_rules
from incmap_tui.rules.suggesting import suggest_project_file
from incmap_tui.storage.git_revisions import is_before_first_commit
from incmap_tui.storage.project_file import FILE_NAME


def add_arguments(parser: options.Parser) -> None:
    options.add_input_options(parser)
    options.add_json(parser)
    parser.add_path(
        "--baseline", metavar="OLD", help="docs or exported JSON; fail on cycles that it lacks"
    )
    options.add_since(parser)
    parser.add_argument(
        "--suggest", action="store_true", help=f"print a {FILE_NAME} that the project passes today"
    )
    parser.add_argument(
        "--staged",
        action="store_true",
        help="judge what is staged in git; --since is then $PRE_COMMIT_FROM_REF or HEAD",
    )
    for rule_class in RULES:
        add_flags(parser, options_of(rule_class))
    options.add_cost_options(parser)


def _refuse_flags_that_need_a_baseline(context: Context) -> None:
    for rule_class in RULES:
        given = read_flags(rule_class, context.args)
        for field, option in options_of(rule_class):
            if rule_class.needs_baseline and field in given:
                raise UserError(f"{option.flag} needs --baseline or --since")


def _require_a_rule_without_baseline(rules: RuleSet) -> None:
    if rules.without_baseline:
        return
    flags = ["--baseline", "--since"]
    for rule_class in RULES:
        own = [option.flag for _, option in options_of(rule_class) if option.flag]
        if not rule_class.needs_baseline:
            flags += own[:1]  # a rule's first flag turns it on
    choices = f"{', '.join(flags[:-1])} or {flags[-1]}"
    raise UserError(f"nothing to check: give {choices}; --suggest prints rules to start from")


def _warn_of_keys_that_need_a_baseline(context: Context) -> None:
    for rule_class in RULES:
        for _, option in options_of(rule_class):
            if rule_class.needs_baseline and option.key in context.project_file.values:
                name = option.key.removeprefix("check.")
                context.warn(f"{FILE_NAME}: {name} is checked only with --since or --baseline")


def _read_rules(context: Context) -> RuleSet:
    context.choose_named_inputs()
    from_flags = [rule_class(**read_flags(rule_class, context.args)) for rule_class in RULES]
    return read_rules(context.project_file, context.settings, from_flags)


def _mind_rules_below(context: Context) -> None:
    """A hook runs at the top of a repository, where a project in a subfolder has no rules."""
    if remedy := remedy_for_rules_below():
        has_flags = any(read_flags(rule_class, context.args) for rule_class in RULES)
        if not (has_flags or context.project_file.folder):
            raise UserError(remedy)
        context.warn(remedy)


def _load_baseline(context: Context) -> Project:
    args = context.args
    if args.since is None:
        return context.load([args.baseline], is_baseline=True)
    if is_before_first_commit(args.scan, args.since):
        context.warn("there is no commit to compare with yet, so nothing counts as new")
        return context.scope.project
    return context.load_revision(context.choose_named_inputs(), args.since)


def _print_json(context: Context, result: CheckResult) -> None:
    records = [failure_fields(context.graph, failure) for failure in result.failures]
    context.print_json({"ok": not result.failures, "failures": records}, result.trust)


def _print_text(context: Context, result: CheckResult) -> None:
    folders = context.scope.project.checkout, context.project_file.folder
    for failure in result.failures:
        context.print_lines(failure_lines(context.graph, failure, *folders))
    verdict = "All checks passed."
    if result.failures:
        verdict = f"{count_of(len(result.failures), 'failure')}."
    context.print_lines([verdict], result.trust)


def _suggest(context: Context) -> int:
    args = context.args
    if args.baseline or args.since is not None or args.json or args.no_conditional:
        flags = "--baseline, --since, --json or --no-conditional"
        raise UserError(f"--suggest describes the whole project as it is, so it takes no {flags}")
    rules = _read_rules(context)
    context.print_document(context.scope.ask(suggest_project_file, rules))
    return 0


def run(context: Context) -> int:
    args = context.args
    if args.weight == SECONDS.name:
        raise UserError("seconds are too noisy for a check: use --weight bytes")
    names_input = args.scan or args.build or args.docs or args.demo
    scan_where_the_rules_are(args, is_revision=args.since is not None or args.staged)
    if args.suggest:
        return _suggest(context)
    if args.staged:
        context.scan_staged()
    if args.since is not None:
        if args.baseline:
            raise UserError("give --baseline or --since, not both")
        context.scan_for_revision()
    context.require_git_to_answer()
    if context.settings.scan and not names_input:
        _mind_rules_below(context)
    if args.baseline or args.since is not None:
        rules = _read_rules(context)
        baseline = _load_baseline(context)
    else:
        _refuse_flags_that_need_a_baseline(context)
        rules, baseline = _read_rules(context), None
        _require_a_rule_without_baseline(rules)
        _warn_of_keys_that_need_a_baseline(context)
    result = context.scope.ask(check_rules, rules, baseline)
    if args.since:
        result = with_merge_failures(context, rules, result)
    for warning in result.warnings:
        context.warn(warning)
    if args.json:
        _print_json(context, result)
    else:
        _print_text(context, result)
    return 1 if result.failures else 0

"""`incmap prove`: cuts tried by compiling, and the patch of those that hold."""

from collections.abc import Iterator

from incmap_tui.analysis.reach import trust_in_whole
from incmap_tui.cli import options
from incmap_tui.cli.context import Context
from incmap_tui.cli.finding import require_build
from incmap_tui.export.pull_request import fenced_diff, pull_request_text
from incmap_tui.model.graph import Edge, Graph
from incmap_tui.model.plan import AppliedPlan, Plan, apply_plan
from incmap_tui.model.proofs import CompileTimes, Patch, PatchedCut, Proof, Verdict, unknown_summary
from incmap_tui.model.text import count_of, first_few
from incmap_tui.model.units import Unit
from incmap_tui.queries.costs import find_weighting
from incmap_tui.queries.cuts import PROVED_BY_DEFAULT, rank_cuts
from incmap_tui.storage.files import read_bytes
from incmap_tui.storage.plans import read_plan

_UNTRIED_SHOWN = 5
_VERDICTS = """verdicts:
  removable     Everything affected compiles to the same object code.
  movable       The same, once the include is added to the files that relied on it.
  needed        The includer itself needs it.
  changes-code  It compiles, but to different code.
  unknown       The check could not be made.

Nothing is written to the source or build folders. To apply the cuts, in the top folder:
  incmap prove --build build --patch | git apply"""


def add_arguments(parser: options.Parser) -> None:
    parser.epilog = _VERDICTS
    options.add_input_options(parser)
    options.add_json(parser)
    meaning = f"prove the top N cuts, each alone (default: {PROVED_BY_DEFAULT}; 0: all)"
    options.add_limit(parser, None, meaning)
    parser.add_pairs("--cut", ("A", "B"), "prove this cut instead (repeatable)")
    parser.add_path("--plan", metavar="FILE", help="prove its cuts instead, and respect its keeps")
    parser.add_argument(
        "--patch", action="store_true", help="search all includes, and print a diff"
    )
    meaning = "let it add includes and forward declarations too"
    parser.add_argument("--moves", action="store_true", help=meaning)
    parser.add_argument("--markdown", action="store_true", help="print its pull request's text")
    options.add_patch_options(parser)
    options.add_cost_options(parser)


def _load_plan(context: Context) -> AppliedPlan:
    path = context.args.plan
    if path:
        read_bytes(path, head=1)  # to `read_plan`, a mistyped name is a new plan
    plan = apply_plan(context.graph, read_plan(path) if path else Plan())
    for entry in plan.unmatched:
        context.warn(f"{path}: {entry} is not in this build")
    return plan


def _named_cuts(context: Context, plan: AppliedPlan) -> list[Edge]:
    named = [context.find_include(a, b) for a, b in context.args.cut]
    return list(dict.fromkeys([*plan.cuts, *named]))


def _fields_of_cut(cut: PatchedCut | None) -> dict[str, object]:
    return {
        "saves_in_patch": cut.saves if cut else None,
        "forward_declares": cut.declares if cut else [],
        "replaced_by": cut.includes if cut else [],
        "added": cut.added if cut else {},
        "not_compiled": cut.not_compiled if cut else [],
        "public": bool(cut and cut.is_public),
        "warning": cut.warning or None if cut else None,
    }


def _time_fields(times: CompileTimes) -> dict[str, object]:
    rounded = {name: round(seconds, 2) for name, seconds in times._asdict().items()}
    return rounded | {"within_noise": times.is_within_noise}


def _fields(graph: Graph, proofs: list[Proof], patch: Patch) -> dict[str, object]:
    return {
        "total": patch.total,
        "total_after": patch.total_after,
        "public_saves": round(patch.public_share * patch.total),
        "apply_in": patch.folder,
        "compile_seconds": _time_fields(patch.times) if patch.times else None,
        "unknown": sum(proof.is_unknown for proof in proofs),
        "proofs": [
            {
                "source": graph.ids[proof.edge[0]],
                "target": graph.ids[proof.edge[1]],
                "line": proof.line,
                "verdict": proof.verdict,
                "saves": proof.saves,
                "add_to": proof.add_to,
                "reason": proof.reason,
                "tried": proof.is_tried,
                "remedy": proof.remedy or None,
                "in_patch": proof.edge in patch.cuts,
                "left_out": patch.left_out.get(proof.edge),
                **_fields_of_cut(patch.cuts.get(proof.edge)),
            }
            for proof in proofs
        ],
    }


def _include_text(graph: Graph, proof: Proof) -> str:
    source, target = (graph.ids[node] for node in proof.edge)
    return f"{source}{f':{proof.line}' if proof.line else ''} → {target}"


def _patch_summary(proofs: list[Proof], patch: Patch, unit: Unit, *, moves: bool) -> str:
    text = "No cut goes into the patch."
    if patch.cuts:
        change = unit.change(patch.total, patch.total_after)
        text = f"The patch has {count_of(len(patch.cuts), 'cut')}, proved together: {change}."
    movable = [p for p in proofs if p.verdict == Verdict.MOVABLE and p.edge not in patch.left_out]
    return f"{text} --moves adds up to {len(movable):,} more." if movable and not moves else text


def _place_in_report(proof: Proof) -> tuple[int, int]:
    return 0 if proof.verdict.works else list(Verdict).index(proof.verdict), -proof.saves


def _lines(graph: Graph, proofs: list[Proof], patch: Patch, unit: Unit) -> Iterator[str]:
    yield f"{'saves':>8} {'share':>6}  {'verdict':13} include"
    for proof in sorted(proofs, key=_place_in_report):
        saves = " " * 15
        cut = patch.cuts.get(proof.edge)
        if cut or proof.verdict.works:
            amount = cut.saves if cut else proof.saves
            saves = f"{unit.figure(amount):>8} {amount / (patch.total or 1):6.1%}"
        yield f"{saves}  {proof.verdict:13} {_include_text(graph, proof)}"
        if add_to := list(cut.added) if cut else proof.add_to:
            yield f"{'':19}add it to {first_few(add_to, 8)}"
        for note in cut.notes if cut else ():
            yield f"{'':19}{note}"
        if proof.edge in patch.left_out:
            yield f"{'':19}not in the patch: {patch.left_out[proof.edge]}"
        if not proof.verdict.works:
            yield f"{'':19}{proof.reason}"


def _patch_notes(
    graph: Graph, proofs: list[Proof], patch: Patch, *, is_ranked: bool
) -> Iterator[str]:
    untried = [proof for proof in proofs if not proof.is_tried and proof.edge in patch.left_out]
    for proof in (*(proof for proof in proofs if proof.is_tried), *untried[:_UNTRIED_SHOWN]):
        reason = patch.left_out.get(proof.edge)
        if not (is_ranked or proof.verdict.works or proof.edge in patch.cuts):
            reason = f"{proof.verdict}: {proof.reason}"
        if reason:
            yield f"left out {_include_text(graph, proof)}: {reason}"
        for note in patch.cuts[proof.edge].notes if proof.edge in patch.cuts else ():
            yield f"{_include_text(graph, proof)}: {note}"
    if more := len(untried[_UNTRIED_SHOWN:]):
        yield f"left out {more:,} more of the heaviest includes; --json has each reason"


def run(context: Context) -> int:
    from incmap_tui.queries.proofs import proof_session

    args = context.args
    require_build(context.args, "prove compiles each cut")
    scope, graph, plan = context.scope, context.graph, _load_plan(context)
    edges, unit = _named_cuts(context, plan), scope.ask(find_weighting).unit
    is_ranked = not (edges or plan.plan.cuts)
    is_search = is_ranked and (args.patch or args.markdown) and args.limit is None
    if is_ranked and not is_search:
        limit = PROVED_BY_DEFAULT if args.limit is None else args.limit or None
        edges = [cut.edge for cut in scope.ask(rank_cuts, plan, limit, False).cuts]

    def prove_all() -> tuple[list[Proof], Patch]:
        if is_search:
            return session.search(plan.keeps, moves=args.moves, with_verdicts=args.json)
        return session.patch_of(edges, plan.keeps, moves=args.moves, are_named=not is_ranked)

    with proof_session(scope, context.inform) as session:
        proofs, patch = session.on_current_files(prove_all)
    trust = trust_in_whole(graph)
    trust = trust._replace(complete=trust.complete and session.is_complete)
    summary = [_patch_summary(proofs, patch, unit, moves=args.moves)]
    summary += [str(patch.times)] if patch.times else []
    summary += [patch.public_offer] if patch.public_share else []
    unknown, limits = unknown_summary(proofs), session.caveats(proofs)
    summary += [*unknown, *limits]
    caveats = [*limits, *unknown[:1]]
    if args.json:
        fields = {"unit": unit.name, **_fields(graph, proofs, patch)}
        fields["configurations"] = session.configurations
        fields["adjustments"] = session.adjustments
        if args.patch:
            fields["patch"] = patch.text.decode(errors="surrogateescape")
        if args.markdown:
            fields["markdown"] = pull_request_text(graph, patch, unit, caveats)
        context.print_json(fields, trust)
    elif args.markdown:
        text = pull_request_text(graph, patch, unit, caveats)
        context.print_document(text.encode() + (fenced_diff(patch.text) if args.patch else b""))
    elif args.patch:
        context.print_document(patch.text)
        for line in (*_patch_notes(graph, proofs, patch, is_ranked=is_ranked), *summary):
            context.inform(line)
        if patch.cuts:
            context.inform(f"Apply it in {patch.folder}")
    else:
        context.print_lines([*_lines(graph, proofs, patch, unit), "", *summary], trust)
    return 0

"""A plan with no file is kept as soon as there is a site, whatever the screen is doing."""

from dataclasses import replace

from driving import User, adopt, explorer_on
from incmap_tui.explorer.actions.plan import offer_unsaved_plan
from incmap_tui.explorer.actions.table import respond
from incmap_tui.explorer.interface.links import RunAction
from incmap_tui.explorer.state.frame import next_frame
from support import DEMO, load


def cut_the_best(explorer, times=1):
    """With no app, so no background update ever comes."""
    for action in ["cuts", "vary", *["cut"] * times]:  # a preview has cuts, but no advice
        next_frame(explorer)
        respond(explorer, lambda action=action: RunAction(action))
    assert len(explorer.planner.plan.cuts) == times
    return explorer


def test_a_cut_made_before_any_background_update_is_offered_at_the_next_start():
    cut_the_best(explorer_on(DEMO)).close()
    assert "1 cut: 555 → 379" in User(DEMO).wait_for("left 1 cut unsaved").press("y").screen


def test_a_cut_made_on_a_preview_is_kept_when_the_project_has_loaded():
    explorer, project = explorer_on(), load(DEMO)
    adopt(explorer, replace(project, is_partial=True))
    cut_the_best(explorer)
    adopt(explorer, project)
    explorer.close()
    assert "left 1 cut unsaved" in offer_unsaved_plan(explorer_on(DEMO)).paragraphs[0]


def test_an_earlier_plan_is_still_offered_once_after_new_cuts_and_a_reload():
    cut_the_best(explorer_on(DEMO), times=2).close()
    explorer = cut_the_best(explorer_on(DEMO))
    adopt(explorer, load(DEMO))
    assert "left 2 cuts unsaved" in offer_unsaved_plan(explorer).paragraphs[0]
    assert offer_unsaved_plan(explorer) is None
    assert "left 2 cuts unsaved" in offer_unsaved_plan(explorer_on(DEMO)).paragraphs[0]


def test_a_plan_is_not_offered_while_its_window_is_open():
    first = cut_the_best(explorer_on(DEMO))
    second = explorer_on(DEMO)
    assert offer_unsaved_plan(second) is None
    cut_the_best(second, times=2).planner.discard_copies()
    first.close()
    assert "left 1 cut unsaved" in offer_unsaved_plan(explorer_on(DEMO)).paragraphs[0]

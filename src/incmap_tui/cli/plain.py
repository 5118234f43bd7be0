"""What `incmap-tui` prints when there is no terminal to draw on."""

from argparse import Namespace

from incmap_tui.cli import layers
from incmap_tui.cli.context import Context
from incmap_tui.settings import Settings
from incmap_tui.views.answers import changes, summary
from incmap_tui.views.jobs import Jobs
from incmap_tui.views.navigation import SITE, Place
from incmap_tui.views.planning import Planner
from incmap_tui.views.session import Session

_MAPS_LISTED = 10
_WIDTH = 100


def print_plain(args: Namespace, paths: list[str], program: str) -> int:
    """A few loose maps are listed; a site is summed up."""
    args.json = False
    context = Context(args, program)
    site = context.load(paths)
    if not site.has_lists and len(site.drawings) <= _MAPS_LISTED and not args.against:
        layers.show_all(context, site, paths[0])
    else:
        session = Session(
            site, Settings.from_arguments(args), Planner(args.plan).plan, Jobs(blocking=True)
        )
        if args.against:
            listing = changes.build(session, Place("changes", args=(SITE, args.against)), _WIDTH)
        else:
            listing = summary.build(session, Place(), _WIDTH, with_keys=False)
        context.say(listing[index].text for index in range(len(listing)))
    context.say(
        [
            "\nThere is no terminal to explore in, so this is plain text. "
            "`incmap --help` lists more answers."
        ]
    )
    return 2 if context.had_unreadable_input else 0

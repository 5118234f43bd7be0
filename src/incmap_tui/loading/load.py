"""The one way in: paths to a `Site`, through the cache."""

from collections.abc import Sequence

from incmap_tui.loading import cache
from incmap_tui.loading.inventory import OnListed, take_inventory
from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.memory import collector_paused
from incmap_tui.model.progress import Progress, silent
from incmap_tui.model.site import Site
from incmap_tui.model.text import clean


def load_site(
    paths: Sequence[str],
    *,
    use_cache: bool = True,
    progress: Progress = silent,
    on_listed: OnListed | None = None,
) -> Site:
    """Raises `UserError` if nothing can be read. Lesser trouble is in the site's notes."""
    with collector_paused():
        inventory = take_inventory(paths, progress, on_listed)
        # Single files load at once, and may draw on neighbours that the cache does not watch.
        cacheable = use_cache and inventory.stocks and all(s.browsed for s in inventory.stocks)
        entry = cache.Entry(paths, inventory, progress) if cacheable else None
        if entry and (site := entry.read()):
            return site

        from incmap_tui.loading.assembly.gather import gather
        from incmap_tui.loading.assembly.merge import merge

        gathered = [gather(stock, progress) for stock in inventory.stocks]
        progress("Building the graph", 0, 0)
        site = merge(gathered, inventory.notes)
        del gathered
        if not (site.graph.ids or site.drawings):
            raise _nothing_loaded(paths, site)
        if entry:
            entry.write(site)
        return site


def _nothing_loaded(paths: Sequence[str], site: Site) -> UserError:
    errors = [InputError(note.path, note.cause) for note in site.notes if note.level == "error"]
    if len(errors) == 1:
        return errors[0]
    if errors:
        return UserError("\n".join(map(str, errors)))
    cause = "no Doxygen maps, file pages, graphs or XML in it"
    if site.notes:
        first = site.notes[0]
        cause += clean(f" ({len(site.notes):,} skipped, such as {first.path}: {first.cause})")
    return InputError(", ".join(paths), cause)

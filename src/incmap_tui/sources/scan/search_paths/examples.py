"""The headers that examples give to the library which they are built with."""

from incmap_tui.model.file_types import is_configuration_header
from incmap_tui.sources.scan.folder_names import holds_example, home_of
from incmap_tui.sources.scan.resolving import Ambiguity, Lookup, Resolution


def _folders_of(lookup: Lookup | None) -> list[str]:
    if isinstance(lookup, Ambiguity):
        return list(lookup.fits)
    return [lookup.folder] if isinstance(lookup, Resolution) and lookup.folder is not None else []


def examples_serving(includer: str, ambiguity: Ambiguity) -> list[str]:
    """List the folders of the examples whose header the product's own include may mean.

    They serve if the header holds settings, or if the includer's part of the tree has none.
    """
    if ambiguity.usual is None:
        return []
    has_own = any(includer.startswith(home_of(each)) for each in _folders_of(ambiguity.usual))
    is_asked_for = ambiguity.is_quoted and not has_own
    if not (is_asked_for or is_configuration_header(ambiguity.ending)):
        return []
    return list(filter(holds_example, ambiguity.fits))

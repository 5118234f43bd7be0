"""A `.incmap.toml` that describes the project as it is today, and that it passes."""

import os
from dataclasses import replace
from glob import escape
from typing import Any

from incmap_tui.analysis.folders import FolderGraph
from incmap_tui.analysis.groups import Level
from incmap_tui.model.file_types import is_test_or_example
from incmap_tui.model.globs import has_wildcard
from incmap_tui.model.options import options_of
from incmap_tui.model.settings import Settings
from incmap_tui.queries.scope import Scope, project_wide
from incmap_tui.queries.structure import group_by_folder
from incmap_tui.rules.checked import CheckedProject
from incmap_tui.rules.forbidden import ForbiddenIncludes
from incmap_tui.rules.rule_set import RuleSet, read_rules
from incmap_tui.rules.unread import refuse_unread_files
from incmap_tui.storage.toml_text import toml_text

_COMMENTS = {
    "check.layers": "The highest is first. A layer may include only those below it.",
    "check.allow": "These includes break the rules today. Remove each entry with its include.",
}


def _layer_name(folders: FolderGraph, folder: int) -> str:
    name = folders.folders[folder]
    path = folders.prefix + name
    # A folder above the usual depth stands only for its own files.
    if name != "." and name.count("/") + 1 < folders.depth:
        path += "/."
    if "|" in path or path != path.strip() or path.startswith("<"):
        spelling = escape(path.removesuffix("/.")).replace("|", "?")
        return f"/{spelling.lstrip('/')}/*"
    return "/" + path.lstrip("/") if has_wildcard(path) else path


def _suggested_layers(folders: FolderGraph) -> list[str]:
    """Folders that nothing includes go to the top, and among those the tests and examples."""
    included = {target for targets in folders.links for target in targets}

    def height(folder: int) -> int:
        if folder in included:
            return 0
        return 2 if is_test_or_example(folders.folders[folder] + "/") else 1

    order = sorted(folders.with_paths(), key=height)
    return [_layer_name(folders, folder) for folder in reversed(order)] if len(order) > 1 else []


def _values_of_flags(settings: Settings, rules: RuleSet, top: str) -> dict[str, Any]:
    """The flags that shaped this run become keys, so that a check without them agrees."""
    saved = rules.project_file.apply(Settings(scan=settings.scan))
    given: dict[str, Any] = {
        "exclude": settings.exclude,
        "include": [os.path.relpath(folder, top) for folder in settings.include_folders],
        "defines": [word[2:] for word in settings.macros if word.startswith("-D")],
        "undefines": [word[2:] for word in settings.macros if word.startswith("-U")],
    }
    values: dict[str, Any] = {}
    for field, option in options_of(Settings):
        if given.get(option.key) and getattr(settings, field) != getattr(saved, field):
            values[option.key] = list(given[option.key])
    for rule in rules.rules:
        if isinstance(rule, ForbiddenIncludes):
            values["check.forbid"] = list(map(list, rule.bans))
            if rule.direct_only:
                values["check.direct"] = True
    return values


@project_wide
def suggest_project_file(scope: Scope, given: RuleSet) -> str:
    """Keys that the project's file has already are kept, and `allow` is made anew."""
    top = given.project_file.folder or scope.project.checkout or "."
    values = given.project_file.values | _values_of_flags(scope.settings, given, top)
    values.pop("check.allow", None)
    if "check.layers" not in values:
        folders = scope.ask(group_by_folder, scope.graph, None).graph
        if layers := _suggested_layers(folders):
            values["check.layers"] = layers
    values.setdefault("check.no-cycles", [Level.FILE.value, Level.COMPONENT.value])
    rules = read_rules(replace(given.project_file, values=values), scope.settings)
    checked = CheckedProject(scope, subfolder=rules.subfolder)
    refuse_unread_files(checked, rules.without_baseline)
    # The bans come first, because the includes that they name break many cycles too.
    for rule in reversed(rules.without_baseline):
        list(rule.find_warnings(checked))  # it raises an error for a glob that fits nothing
        checked = replace(checked, allowed=checked.allowed.union(rule.includes_to_allow(checked)))
    ids = scope.graph.ids
    values["check.allow"] = sorted([ids[source], ids[target]] for source, target in checked.allowed)
    return toml_text(values, _COMMENTS)

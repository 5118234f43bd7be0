"""Tells where a project's folders begin and end."""

import os

_VERSION_CONTROL = (".git", ".hg", ".svn")


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def is_top_of_checkout(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in _VERSION_CONTROL)


def is_too_wide(folder: str) -> bool:
    """Say whether a folder holds more than one project, as `/usr` or a home folder does."""
    return folder.count("/") < 2 or is_under(os.path.expanduser("~"), folder)


def folders_upwards(folder: str) -> list[str]:
    """List the folder, and those above it that could belong to the same project."""
    folders = [folder]
    above = os.path.dirname(folder)
    while not is_too_wide(above):
        folders.append(above)
        above = os.path.dirname(above)
    if above != "/" and is_top_of_checkout(above):
        folders.append(above)  # a container often has its project right under the root
    return folders

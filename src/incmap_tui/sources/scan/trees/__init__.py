"""Lists the files to scan: those of the working tree, of the index, or of a commit."""

import os
from collections.abc import Sequence

from incmap_tui.sources.scan.trees.committed import CommittedFiles
from incmap_tui.sources.scan.trees.tree import Blob, Tree
from incmap_tui.sources.scan.trees.working import WorkingFiles
from incmap_tui.sources.source_folders import refuse_if_too_wide

__all__ = ["Blob", "Tree", "list_tree"]


def list_tree(folders: Sequence[str], revision: str = "") -> Tree:
    """List the folders as they are, or as they were where HEAD's history left a revision.

    The revision `STAGED` gives what the next commit would hold.
    """
    real_folders = sorted(set(map(os.path.realpath, folders)))
    top = os.path.commonpath(real_folders)
    for real_folder in real_folders:
        refuse_if_too_wide(real_folder)
    own_folders = [real_folder[len(top) :].lstrip("/") for real_folder in real_folders]
    today = WorkingFiles(Tree(top, folders=own_folders))
    for folder in own_folders:
        today.add_folder(folder)
    if not revision:
        return today.finish()
    committed = CommittedFiles(today)
    for folder in own_folders:
        committed.add_folder(folder, revision)
    return committed.finish()

"""Giving a file that fails after a cut the include that it lacks."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto

from incmap_tui.compiling.messages import FileLine
from incmap_tui.proving.edits import UNEDITED, Cut, Edits
from incmap_tui.proving.review.reviewer import Review


class Repair(Enum):
    BY_NAMES = auto()  # the headers that own the names in the file
    IN_SORTED_PLACE = auto()  # the cut include itself
    BESIDE_THE_OLD_WAY = auto()  # the same, next to the include that used to bring it


class Repairs:
    """The includes added for each form of a cut. A file that fails again gets another repair."""

    def __init__(self, review: Review, in_turn: Sequence[Repair]) -> None:
        self._review, self._in_turn = review, in_turn
        self.by_form: dict[Edits, Edits] = defaultdict(Edits)
        self._tried: dict[tuple[Edits, str], list[Edits]] = defaultdict(lambda: [UNEDITED])

    def _edits_for(self, repair: Repair, cut: Cut, error: FileLine, patch: Edits) -> Edits:
        if repair == Repair.BY_NAMES:
            return self._review.additions_by_names(error.file, cut, patch)
        is_sorted = repair == Repair.IN_SORTED_PLACE
        return Edits([self._review.addition_for_error(error, cut, in_sorted_place=is_sorted)])

    def try_next(self, cut: Cut, form: Edits, error: FileLine, patch: Edits) -> bool:
        """Replace the failing file's last repair by the next. Return False if none is left."""
        if error.file == cut.includer:
            return False
        tried = self._tried[form, error.file]
        for repair in self._in_turn[len(tried) - 1 :]:
            last = next((edits for edits in reversed(tried) if edits), UNEDITED)
            edits = self._edits_for(repair, cut, error, patch)
            if not edits or edits in tried:
                tried.append(UNEDITED)
                continue
            tried.append(edits)
            self.by_form[form] = self.by_form[form] - last | edits
            return True
        return False

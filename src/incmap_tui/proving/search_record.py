"""What the compilers have shown in one search, in a form that the cache can keep."""

from typing import Any

from incmap_tui.model.proofs import Verdict
from incmap_tui.proving.edits import Cut, Edit, Edits
from incmap_tui.proving.shortlist import SAVES_TOO_LITTLE, Candidate, Shortlist
from incmap_tui.proving.trial import Finding


def _edits(rows: list[Any]) -> Edits:
    return Edits(map(Edit._make, rows))


class SearchRecord:
    """In JSON, a cut is named by its own edits."""

    def __init__(self, shortlist: Shortlist) -> None:
        self._list = shortlist
        self.verdicts: dict[Cut, Finding] = {}  # of the cuts that fail alone
        self.refusals: dict[Cut, str] = {}  # why each was refused, alone or with the others
        self.effort = 0.0  # of the compiles, even those that the cache has answered

    def for_json(self) -> dict[str, object]:
        shortlist = self._list
        repairs = shortlist.repairs.by_form
        return {
            "chosen": [sorted(cut.edits) for cut in shortlist.chosen],
            "fit": [sorted(cut.edits) for cut in shortlist.fit],
            "failed_forms": [sorted(form) for form in shortlist.failed_forms],
            "repairs": [(sorted(form), sorted(more)) for form, more in repairs.items() if more],
            "verdicts": [(sorted(c.edits), f.verdict, f.reason) for c, f in self.verdicts.items()],
            "refusals": [(sorted(cut.edits), reason) for cut, reason in self.refusals.items()],
            "effort": self.effort,
        }

    def restore(self, stored: Any) -> bool:
        """Bring the shortlist to where an earlier search ended, unless that had other cuts."""
        shortlist = self._list
        cuts = {cut.edits: cut for cut in shortlist.fit}
        named = [*stored["chosen"], *stored["fit"], *(row[0] for row in stored["refusals"])]
        if not all(_edits(rows) in cuts for rows in named):
            return False
        shortlist.failed_forms.update(map(_edits, stored["failed_forms"]))
        for form, more in stored["repairs"]:
            shortlist.repairs.by_form[_edits(form)] = _edits(more)
        for rows, verdict, reason in stored["verdicts"]:
            self.verdicts[cuts[_edits(rows)]] = Finding(Verdict(verdict), reason, _edits(rows))
        self.refusals = {cuts[_edits(rows)]: reason for rows, reason in stored["refusals"]}
        self.effort = stored["effort"]
        shortlist.left_out |= dict.fromkeys(shortlist.chosen, SAVES_TOO_LITTLE)
        shortlist.fit = [cuts[_edits(rows)] for rows in stored["fit"]]
        chosen = map(_edits, stored["chosen"])
        shortlist.chosen = {cuts[edits]: Candidate(edits, edits) for edits in chosen}
        shortlist.update()
        return True

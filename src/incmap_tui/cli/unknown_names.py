"""What to say of a name that no file has: it may be a class's, or an unnamed box's in a map."""

import os
from collections import Counter

from incmap_tui.model.file_types import is_c_family
from incmap_tui.model.text import clean, count_of, first_few
from incmap_tui.queries.names import find_owners
from incmap_tui.queries.scope import Scope
from incmap_tui.queries.unnamed import guesses_for, list_guesses

_GUESSES_SHOWN = 10


def explain_unknown(scope: Scope, text: str, usual_message: str) -> str:
    if text.isidentifier() and (owners := scope.ask(find_owners, text)):
        files = first_few(owners, name=scope.graph.ids.__getitem__)
        return clean(f"{text}: no file of that name. It is declared in {files}.")
    if is_c_family(text) and os.path.isfile(text) and not scope.project.checkout:
        usual_message += "\n--scan . reads the source files here, in place of the docs."
    project, guesses = scope.project, scope.ask(list_guesses)
    remedy = "" if project.checkout else "\n--source DIR names them from a checkout."
    found = [guess for guess in guesses_for(guesses, text) if guess.header == text.strip("<>")]
    if not found:
        is_external = text.startswith("<") and project.drawings and not project.has_lists
        unnamed = clean(f"{text}: no header of that name; the maps leave many unnamed.")
        return unnamed + remedy if is_external and remedy else usual_message
    places = Counter((guess.includer, project.drawing_title(guess.drawing)) for guess in found)
    lines = [f"{text}: no header of that name. As a guess, its size fits unnamed ones:"]
    for (includer, title), count in list(places.items())[:_GUESSES_SHOWN]:
        lines.append(f"  {count_of(count, 'include')} of {includer}, in the map of {title}")
    if len(places) > _GUESSES_SHOWN:
        lines.append(f"  and {len(places) - _GUESSES_SHOWN:,} more")
    return "\n".join(map(clean, lines)) + remedy

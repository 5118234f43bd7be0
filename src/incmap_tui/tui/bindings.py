"""Textual bindings, made from the explorer's table of keys."""

from collections.abc import Iterable

from textual.binding import Binding

from incmap_tui.explorer.interface.keys import Key


def binding_for(key: Key, press: str) -> Binding:
    # With priority, so that each key has had its effect before the next one is looked at.
    binding = Binding(press, f"run({key.action!r})", key.label, show=False, priority=True)
    (named,) = Binding.make_bindings([binding])  # `?` becomes `question_mark`
    return named


def bindings_for(keys: Iterable[Key]) -> list[Binding]:
    return [binding_for(key, press) for key in keys for press in key.presses.split()]

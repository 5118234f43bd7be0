"""Textual bindings, made from the explorer's table of keys."""

from collections.abc import Iterable

from textual.binding import Binding

from incmap_tui.explorer.keys import Key


def _binding(key: Key, presses: Iterable[str]) -> Binding:
    # With priority, so that each key has had its effect before the next one is looked at.
    return Binding(
        ",".join(presses),
        f"run({key.action!r})",
        key.label,
        show=False,
        key_display=str(key),
        priority=True,
    )


def bindings_for(keys: Iterable[Key]) -> list[Binding]:
    return [_binding(key, key.presses.split()) for key in keys]


def footer_binding(key: Key) -> Binding:
    (binding,) = Binding.make_bindings([_binding(key, [key.shortest])])
    return Binding(binding.key, binding.action, key.label, key_display=str(key))

"""How far an include, or a box's name, that comes from a checkout can be trusted."""

from incmap_tui.model.evidence import Evidence, Origin

CHECKOUT_ORIGINS = {
    Evidence.DEDUCED: Origin(
        Evidence.DEDUCED, 12, "from the checkout, which redraws the whole map"
    ),
    Evidence.LIKELY: Origin(Evidence.LIKELY, 9, "from the checkout, which differs from the map"),
}

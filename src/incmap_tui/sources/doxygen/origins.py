"""Where in Doxygen's output an include can be found, best first."""

from incmap_tui.model.evidence import Evidence, Origin

PAGE = Origin(Evidence.STATED, 10, "in the page's #include list")
XML = Origin(Evidence.STATED, 11, "in the XML")
DOT = Origin(Evidence.STATED, 12, "in a .dot file")
SVG = Origin(Evidence.STATED, 13, "in an SVG graph")
EDGE_AREA = Origin(Evidence.STATED, 14, "by an arrow of a map")
LISTING = Origin(Evidence.STATED, 15, "in the source listing")

NAME_MATCH = Origin(Evidence.DEDUCED, 10, "from the only file of that name")
LAYOUT = Origin(Evidence.DEDUCED, 11, "from a map's order and rows")
WRAPPER = Origin(Evidence.DEDUCED, 12, "from a wrapper that Doxygen bound to itself")
DECLARATION = Origin(Evidence.DEDUCED, 13, "from the file that declares what is imported")
SELF_ARROW = Origin(Evidence.DEDUCED, 14, "from an arrow to itself, which a wrapper has too")

LAYOUT_GUESS = Origin(Evidence.LIKELY, 10, "from a map's layout")
NAME_GUESS = Origin(Evidence.LIKELY, 11, "from a matching file name")
CONDITIONAL = Origin(Evidence.LIKELY, 12, "from an #if branch of the listing")
DIRECTION_GUESS = Origin(Evidence.LIKELY, 13, "from a map of unknown direction")
PARTITION_GUESS = Origin(Evidence.LIKELY, 14, "from a file named like the module partition")

# For an include, or a box's name, that comes from a checkout.
CHECKOUT_ORIGINS = {
    Evidence.DEDUCED: Origin(
        Evidence.DEDUCED, 12, "from the checkout, which redraws the whole map"
    ),
    Evidence.LIKELY: Origin(Evidence.LIKELY, 9, "from the checkout, which differs from the map"),
}

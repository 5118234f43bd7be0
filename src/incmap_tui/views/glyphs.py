"""The drawing characters, and their stand-ins for terminals that have only ASCII."""

# One character for one, so that columns stay aligned.
_ASCII = str.maketrans(
    dict(zip("─│╭╮╰╯├┤└▸▾›→…·◆●○▲▼▪■✗↺", "-|++++++`>v>>~.@*o^v-#x@", strict=True))
)


def to_ascii(text: str) -> str:
    """Only the drawing characters change; names keep their letters."""
    return text if text.isascii() else text.translate(_ASCII)


def bar(value: float, largest: float, width: int = 10) -> str:
    filled = min(width, round(width * value / largest)) if largest else 0
    return "■" * filled + "·" * (width - filled)

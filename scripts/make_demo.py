"""Rebuild the bundled demo from the C++ project in demo/.

Needs doxygen and dot. Box coordinates depend on their versions and on the installed fonts.
Pages are trimmed as text, so what stays is Doxygen's own markup, byte for byte.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / "src" / "incmap_tui" / "demo" / "html"

HEAD = rb'<meta name="generator"[^>]*>|<title>.*?</title>'
HEADING = rb'<div class="title">.*?</div>'
CONTENTS = b'<div class="contents">'
PAGE_PARTS = (
    rb'<p>[^<]*<a href="#details">.*?</p>'
    rb'|<div class="textblock"><code>#include.*?</div>'
    rb"|<img [^>]*usemap=[^>]*>"
)
LISTING_PARTS = rb'<div class="line">.*?</div>'


def trim(html: bytes, parts: bytes) -> bytes:
    """Keep a page's identity, and whatever matches `parts` as its contents."""
    lines = [
        b"<html>\n<head>",
        *re.findall(HEAD, html),
        b"</head>\n<body>",
        *re.findall(HEADING, html),
        CONTENTS,
        *re.findall(parts, html, re.DOTALL),
        b"</div>\n</body>\n</html>\n",
    ]
    return b"\n".join(lines)


def collect(html: Path) -> dict[str, bytes]:
    """Return the files to bundle, by name."""
    files = {path.name: path.read_bytes() for path in html.glob("*__incl.map")}
    for listing in html.glob("*_source.html"):
        page = html / listing.name.replace("_source.html", ".html")
        files[listing.name] = trim(listing.read_bytes(), LISTING_PARTS)
        files[page.name] = trim(page.read_bytes(), PAGE_PARTS)
    return files


def main() -> None:
    project = ROOT / "demo"
    with tempfile.TemporaryDirectory() as output:
        settings = (project / "Doxyfile").read_text(encoding="utf-8")
        settings += f'OUTPUT_DIRECTORY = "{output}"\nQUIET = YES\n'
        subprocess.run(["doxygen", "-"], input=settings.encode(), cwd=project, check=True)
        files = collect(Path(output, "html"))
    if not any(name.endswith(".map") for name in files):
        raise SystemExit("Doxygen drew no include graphs. Is dot installed?")
    if TARGET.exists():
        shutil.rmtree(TARGET)
    TARGET.mkdir(parents=True)
    for name, content in files.items():
        (TARGET / name).write_bytes(content)
    print(f"Wrote {len(files)} files to {TARGET.relative_to(ROOT)}")


if __name__ == "__main__":
    main()

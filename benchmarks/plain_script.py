"""The baseline: what a user would write instead. `python plain_script.py HTML STEM`"""

import sys
from pathlib import Path

import networkx as nx
from lxml import etree, html


def stem_of(href: str) -> str:
    return href.lstrip("$").removesuffix(".html").removesuffix("_source")


def main(folder: Path, stem: str) -> None:
    graph = nx.DiGraph()
    for page in folder.glob("*_8*.html"):
        for code in html.parse(page).iter("code"):
            if (code.text or "").startswith("#include"):
                link = code.find("a")
                graph.add_edge(page.stem, code.text if link is None else stem_of(link.get("href")))
    for map_file in folder.glob("*__incl.map"):
        areas = etree.parse(map_file).iter("area")
        graph.add_nodes_from(stem_of(area.get("href")) for area in areas if area.get("href"))
    print(len(nx.ancestors(graph, stem)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])

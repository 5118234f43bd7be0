"""Making one site of the folders that one run of Doxygen wrote: HTML, XML, LaTeX, RTF, DocBook."""

import os
import re
from contextlib import suppress
from enum import IntEnum

from incmap_tui.model.errors import InputError
from incmap_tui.sources.doxygen.site_files import DOCBOOK_MARK, SiteFiles, graph_role
from incmap_tui.storage.files import read_bytes

_PRINT_FOLDERS = ("/latex", "/rtf", "/docbook")
_OUTPUT_OPTION = re.compile(rb"id='(HTML|XML)_OUTPUT'[^<>]*>\s*<value>\s*<!\[CDATA\[([^\]\0]*)\]")


class _Format(IntEnum):
    """The lowest that a run has stands for the others."""

    HTML = 0  # or loose maps
    XML = 1
    PRINT = 2  # which has only copies of the graphs


def _content(site: SiteFiles, file: str, head: int | None = None) -> bytes:
    with suppress(InputError):  # reading the site will report it
        return read_bytes(os.path.join(site.path, file), head)
    return b""


def _format_of(site: SiteFiles) -> _Format:
    if site.pages or site.listings or any("map" in files for files in site.graphs.values()):
        return _Format.HTML
    if site.xml:
        is_docbook = DOCBOOK_MARK in _content(site, min(site.xml.values()), 1024)
        return _Format.PRINT if is_docbook else _Format.XML
    if site.for_print or site.path.endswith(_PRINT_FOLDERS):
        return _Format.PRINT
    return _Format.HTML


def _file_stems(site: SiteFiles) -> set[str]:
    roots = (role.stem for role in map(graph_role, site.graphs) if role)
    named = (*site.pages, *site.listings, *site.xml, *roots)
    return {stem for stem in named if "_8" in stem}


def _html_folder_of(site: SiteFiles) -> str:
    """From Doxygen 1.9.2 on, the XML holds the settings of its run."""
    options = dict(_OUTPUT_OPTION.findall(_content(site, "Doxyfile.xml")))
    html, xml = (os.fsdecode(options.get(name, b"")).strip('"') for name in (b"HTML", b"XML"))
    if not (html and xml):
        return ""
    return os.path.normpath(os.path.join(site.path, os.path.relpath(html, xml)))


def _nearness(first: str, second: str) -> int:
    """0 for folders that lie neither side by side nor one inside the other."""
    if os.path.dirname(first) == os.path.dirname(second):
        return 2
    return int(first.startswith(second + "/") or second.startswith(first + "/"))


def _find_host(site: SiteFiles, hosts: list[SiteFiles], runs: list[list[str]]) -> SiteFiles | None:
    same_run = {folder for run in runs if site.path in run for folder in run}
    if site.xml:
        same_run.add(_html_folder_of(site))
    own_stems = _file_stems(site)
    fits = []
    for host in hosts:
        nearness = 3 if host.path in same_run else _nearness(site.path, host.path)
        if not nearness:
            continue
        host_stems = _file_stems(host)
        shared = len(own_stems & host_stems)
        # Another project's folder can lie as near, but it documents other files.
        if 2 * shared >= min(len(own_stems), len(host_stems)):
            fits.append(((nearness, shared, host.path.endswith("/html")), host))
    return max(fits, key=lambda fit: fit[0])[1] if fits else None


def join_output_formats(sites: list[SiteFiles], runs: list[list[str]]) -> list[SiteFiles]:
    """`runs` holds the folders that are known to belong together."""
    if len(sites) < 2:
        return sites
    formats = {site.path: _format_of(site) for site in sites}
    hosts: list[SiteFiles] = []
    joined = set()
    for site in sorted(sites, key=lambda site: formats[site.path]):
        own_format = formats[site.path]
        host = None
        if own_format != _Format.HTML and site.browsed:
            others = [
                h for h in hosts if own_format == _Format.PRINT or formats[h.path] < own_format
            ]
            host = _find_host(site, others, runs)
        if host is None:
            if site.is_doxygen_output:
                hosts.append(site)
            continue
        joined.add(site.path)
        if own_format == _Format.XML:
            way = os.path.relpath(site.path, host.path)
            host.xml |= {stem: f"{way}/{file}" for stem, file in site.xml.items()}
            host.other_xml |= {stem: f"{way}/{file}" for stem, file in site.other_xml.items()}
    return [site for site in sites if site.path not in joined]

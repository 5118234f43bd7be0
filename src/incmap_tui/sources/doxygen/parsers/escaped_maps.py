"""A map that a web page or an API shows as text: behind entities, or in JSON strings."""

import json
import re
from contextlib import suppress
from html import unescape

_PLAIN_AREA = re.compile(r"""<area\s[^<>\\]{0,4096}?coords\s*=\s*["']?\s*-?\d""", re.I)
# The page round an escaped map may have a map of its own, which has neither of these.
_GRAPHVIZ_AREA = re.compile(r"""<area\s[^<>\\]{0,64}?(?:id=["']?node|href=["']?\$)""", re.I)
_AREA_IN_JSON = re.compile(r'\\u003carea\s|<area\s+\w+=\\"', re.I)
# A viewer that colours the text puts tags of its own between the bracket and the name.
_AREA_IN_HTML = re.compile(r"&(?:amp;)?(?:lt|#0*60|#x0*3c);(?:<[^<>]{0,200}>){0,4}area\b", re.I)
_JSON_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')
_MAP_TAG = re.compile(r"</?map\b|<area\s", re.I)
_ATTRIBUTE_VALUE = re.compile(r'="([^"]*)"')
_TAG = re.compile(r"<[^<>]*>")


def _json_strings(text: str) -> str:
    strings = []
    for match in _JSON_STRING.finditer(text):
        with suppress(ValueError):  # quotes in the page round the JSON
            string = json.loads(match[0])
            if _MAP_TAG.search(string):
                strings.append(string)
    return "\n".join(strings)


def _one_layer_off(text: str) -> str:
    if _AREA_IN_JSON.search(text) and (strings := _json_strings(text)):
        return strings
    if _AREA_IN_HTML.search(text):
        shown = _TAG.sub("", text)
        if not _AREA_IN_HTML.search(shown):  # it went with the tags
            shown = "\n".join(filter(_AREA_IN_HTML.search, _ATTRIBUTE_VALUE.findall(text)))
        return unescape(shown).replace("\xa0", " ")
    return text


def unescape_maps(text: str) -> str:
    """The text as it is if it has a plain map or none; else the map as its own file had it."""
    if _GRAPHVIZ_AREA.search(text):
        return text
    unescaped = _one_layer_off(text)
    if not _PLAIN_AREA.search(unescaped):
        unescaped = _one_layer_off(unescaped)
    if _PLAIN_AREA.search(text) and not _PLAIN_AREA.search(unescaped):
        return text
    return unescaped

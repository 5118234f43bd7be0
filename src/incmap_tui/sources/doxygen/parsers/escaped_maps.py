"""A map that a web page or an API shows as text: behind entities, or in JSON strings."""

import json
import re
from contextlib import suppress
from html import unescape

_PLAIN_AREA = re.compile(r"""<area\s[^<>\\]{0,4096}?coords\s*=\s*["']?\s*-?\d""", re.I)
_AREA_IN_JSON = re.compile(r'\\u003carea\s|<area\s+\w+=\\"', re.I)
# A viewer that colours the text puts tags of its own between the bracket and the name.
_AREA_IN_HTML = re.compile(r"&(?:lt|#0*60|#x0*3c);(?:<[^<>]{0,200}>){0,4}area\b", re.I)
_JSON_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')
_MAP_TAG = re.compile(r"</?map\b|<area\s", re.I)
_TAG = re.compile(r"<[^<>]*>")


def _json_strings(text: str) -> str:
    strings = []
    for match in _JSON_STRING.finditer(text):
        with suppress(ValueError):  # quotes in the page round the JSON
            string = json.loads(match[0])
            if _MAP_TAG.search(string):
                strings.append(string)
    return "\n".join(strings)


def unescape_maps(text: str) -> str:
    """The text as it is if it has a plain map or none; else the map as its own file had it."""
    if _PLAIN_AREA.search(text):
        return text
    if _AREA_IN_JSON.search(text) and (strings := _json_strings(text)):
        return strings
    if _AREA_IN_HTML.search(text):
        return unescape(_TAG.sub("", text)).replace("\xa0", " ")
    return text

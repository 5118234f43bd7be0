"""When a template stands for the header that a build makes of it."""

import re
from collections.abc import Collection
from functools import cache

from incmap_tui.c_text.directives import Form
from incmap_tui.model.file_types import TEMPLATE_SUFFIXES, is_header
from incmap_tui.sources.scan.named_folders import NamedFolders
from incmap_tui.sources.scan.reading import TextReader
from incmap_tui.sources.scan.resolving import (
    CHOSEN,
    ONLY_FIT,
    TEMPLATE,
    IncludeResolver,
    Resolution,
    is_system_name,
    paths_of,
)

_STANDS_FOR_INCLUDES = re.compile(r"(?i)(?=.*[@$]).*(?:include|header|\.h)")


class TemplateIncludes:
    def __init__(self, reader: TextReader, resolver: IncludeResolver, named: NamedFolders) -> None:
        self._reader, self._resolver, self._named = reader, resolver, named
        self.leads_on = cache(self._includes_project_files)
        self._rival_of = cache(self._find_rival)
        self._copy_of = cache(self._find_copy)

    def _includes_project_files(self, template: str, besides: Collection[str] = ()) -> bool:
        (text,) = self._reader.read([template]).values()
        unknown = (each.spelling for each in text.includes if each.form == Form.MACRO)
        return any(map(_STANDS_FOR_INCLUDES.match, unknown)) or any(
            paths_of(self._resolver.look_up(template, include.spelling, include.quoted))
            for include in text.includes
            if include.form == Form.INCLUDE and not is_system_name(include.spelling)
            if include.spelling not in besides
        )

    def _find_rival(self, header: str) -> str | None:
        """Find a template beside a header that includes a file of the project which that lacks."""
        for template in (header + suffix for suffix in TEMPLATE_SUFFIXES):
            if template in self._resolver.index.files and header in self._reader.texts:
                known = {each.spelling for each in self._reader.texts[header].includes}
                return template if self._includes_project_files(template, known) else None
        return None

    def _find_copy(self, template: str, spelling: str) -> str | None:
        fits = self._resolver.index.ending_in(spelling)
        return self._named.ready_copy(template, fits) if fits else None

    def with_template(self, path: str, spelling: str, found: Resolution) -> Resolution | None:
        """Return an include's new meaning, if its template has a copy or leads to other files."""
        if found.path:
            rival = self._rival_of(found.path) if found.origin == ONLY_FIT else None
            return found._replace(origin=CHOSEN, others=[rival]) if rival else None
        templates = self._resolver.templates_of(path, spelling)
        if len(templates) == 1 and (copy := self._copy_of(templates[0], spelling)):
            return Resolution(copy, CHOSEN, others=templates) if copy != path else None
        if path in templates or not any(is_header(t) or self.leads_on(t) for t in templates):
            return None
        first, *others = templates
        return Resolution(first, CHOSEN if others else TEMPLATE, others=others)

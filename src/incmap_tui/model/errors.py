"""The errors that reach users as one line."""

from incmap_tui.model.text import clean


class UserError(Exception):
    """Something the user can mend: it is shown without a traceback, and exits 2."""


class InputError(UserError):
    """A file or folder that cannot be used."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(clean(f"{path}: {cause}"))
        self.path = path
        self.cause = cause


class FormatError(Exception):
    """A reader's refusal. The caller knows the file's name and adds it."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause


class OverLimit(Exception):
    """Marks an error as one of size: the input may be good, so it is never skipped quietly."""


class FileTooLargeError(InputError, OverLimit):
    pass


class ContentTooLargeError(FormatError, OverLimit):
    pass

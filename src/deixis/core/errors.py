"""Errors that a user can cause. Each message is one line: the place, the cause and the remedy."""

from os import PathLike


class DeixisError(Exception):
    """The base of every error that a user can cause."""


class InputError(DeixisError, ValueError):
    """An argument or a text that cannot be used as given."""


class FormatError(DeixisError):
    """A file that cannot be read or written."""

    def __init__(
        self, problem: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(problem, path, line)
        self.problem, self.path, self.line = problem, path, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return f"{place}: {self.problem}" if place else self.problem


class ModelError(DeixisError):
    """A model that is missing, damaged or unable to do what was asked."""


class MissingExtraError(DeixisError):
    """A feature whose optional dependencies are not installed."""

    def __init__(self, extra: str) -> None:
        super().__init__(extra)
        self.extra = extra

    def __str__(self) -> str:
        return (
            f"this needs the '{self.extra}' extra; "
            f'in a checkout of Deixis, run: pip install ".[{self.extra}]"'
        )


class DeixisWarning(UserWarning):
    """Something that the user should know about a result, such as what a format left out."""

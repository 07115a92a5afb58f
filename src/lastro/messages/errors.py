"""The one exception that means "lastro could not do the job"."""

from os import PathLike
from typing import Self

from lastro.messages.message import Location, Message


class LastroError(Exception):
    """A mistake or fault that a person can act on. The command prints it and exits with 2."""

    def __init__(self, message: Message, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else str(self.message)

    def at(self, location: Location) -> Self:
        """Give the error a place, unless it knows a better one."""
        self.location = self.location or location
        return self


def os_error(error: OSError, path: str | PathLike[str] | None = None) -> LastroError:
    name = str(path or error.filename or "")
    if isinstance(error, FileNotFoundError):
        return LastroError(Message("file.missing", path=name))
    if isinstance(error, IsADirectoryError):
        return LastroError(Message("file.is_folder", path=name))
    return LastroError(
        Message("file.system_error", cause=error.strerror or str(error)), Location(name) if name else None
    )

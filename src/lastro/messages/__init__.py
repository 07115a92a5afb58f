"""Everything that lastro says to a person, as an id with parameters, worded in one place."""

from lastro.messages.errors import LastroError, os_error
from lastro.messages.message import Location, Message, Notice
from lastro.messages.suggest import did_you_mean

__all__ = ["LastroError", "Location", "Message", "Notice", "did_you_mean", "os_error"]

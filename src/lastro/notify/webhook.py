"""Where a message goes. The URL is a secret, so no error or repr shows more of it than the host."""

import re
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, cast, get_args
from urllib.parse import urlsplit

from lastro.contract.document import Node
from lastro.contract.variables import filled_from_environment
from lastro.messages import LastroError, Message

Kind: TypeAlias = Literal["slack", "google_chat", "teams", "json"]

_HOSTS: dict[str, Kind] = {
    "hooks.slack.com": "slack",
    "hooks.slack-gov.com": "slack",
    "chat.googleapis.com": "google_chat",
    "api.powerplatform.com": "teams",
    "logic.azure.com": "teams",
    "webhook.office.com": "teams",
}
_OTHER_NAMES: dict[str, Kind] = dict.fromkeys(("google-chat", "googlechat", "gchat", "google"), "google_chat")


@dataclass(frozen=True)
class Webhook:
    url: str = field(repr=False)
    kind: Kind = field(compare=False)

    @classmethod
    def at(cls, url: str, kind: Kind | None = None) -> "Webhook":
        url = url.strip()
        try:
            parts = urlsplit(url)
            is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_sound = False
        if not is_sound or not re.fullmatch("[!-~]+", url):
            raise LastroError(Message("webhook.not_a_url"))
        by_host = (known for host, known in _HOSTS.items() if f".{parts.hostname}".endswith(f".{host}"))
        return cls(url, kind or next(by_host, "json"))

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""


def read_webhook(node: Node) -> Webhook:
    """A URL, or `url` and `kind`."""
    url, kind = node, None
    if isinstance(node.value, dict):
        url, named = node.allow_only("url", "kind").need("url"), node.get("kind")
        if named:
            kind = _OTHER_NAMES.get(named.text()) or cast(Kind, named.choice(get_args(Kind)))

    def unset(name: str) -> LastroError:
        return LastroError(Message("webhook.unset", variable=name))

    try:
        return Webhook.at(filled_from_environment(url.text(), unset), kind)
    except LastroError as error:
        raise error.at(url.location) from None

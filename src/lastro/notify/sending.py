"""Posts an alert. A failure is a warning for the caller to show, and never an exception."""

import time
from http import HTTPStatus
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from lastro.messages import Message
from lastro.notify.payloads import Alert, payload
from lastro.notify.webhook import Webhook

TIMEOUT_SECONDS = 10.0
PAUSES = (1.0, 2.0, 4.0)  # before each retry, unless the service names its own
_LONGEST_PAUSE = 30.0


class _NoRedirects(HTTPRedirectHandler):
    """A followed redirect becomes a GET with no body, which would pass for a delivery."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def send(webhook: Webhook, alert: Alert) -> Message | None:
    headers = {"Content-Type": "application/json; charset=utf-8", "User-Agent": "lastro"}
    request, pauses = Request(webhook.url, payload(webhook.kind, alert), headers), iter(PAUSES)
    while True:
        try:
            build_opener(_NoRedirects).open(request, timeout=TIMEOUT_SECONDS).close()
        except HTTPError as refusal:
            refusal.close()
            pause = next(pauses, None)
            if pause is None or not (refusal.code == HTTPStatus.TOO_MANY_REQUESTS or refusal.code >= 500):
                return Message("webhook.refused", host=webhook.host, status=str(refusal.code))
            asked = refusal.headers.get("Retry-After", "")
            time.sleep(min(float(asked) if asked.isdecimal() else pause, _LONGEST_PAUSE))
        except (OSError, HTTPException, ValueError) as error:
            # Not tried again, since it may have arrived. The error's own text may quote the URL.
            cause = error.reason if isinstance(error, URLError) else error
            return Message(
                "webhook.unreachable", host=webhook.host, cause=getattr(cause, "strerror", None) or type(cause).__name__
            )
        else:
            return None

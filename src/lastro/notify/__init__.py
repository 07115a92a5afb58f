"""Messages to a team's chat."""

from lastro.notify.payloads import Alert
from lastro.notify.sending import send
from lastro.notify.webhook import Webhook, read_webhook

__all__ = ["Alert", "Webhook", "read_webhook", "send"]

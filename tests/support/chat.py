"""A chat service on loopback, which refuses what the real ones document that they refuse."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.servers import in_background

SECRET = "s3cr3t-t0ken"


def _slack_takes(body, size):
    blocks = body.get("blocks", [])
    limits = {"header": 150, "section": 3000}
    is_sized = all(0 < len(block["text"]["text"]) <= limits[block["type"]] for block in blocks)
    return 0 < len(body["text"]) <= 40_000 and len(blocks) <= 50 and is_sized


def _teams_takes(body, size):
    [attachment] = body["attachments"]
    is_card = attachment["contentType"] == "application/vnd.microsoft.card.adaptive"
    return size <= 28_000 and body["type"] == "message" and is_card and attachment["content"]["type"] == "AdaptiveCard"


TAKES = {
    "slack": _slack_takes,
    "google_chat": lambda body, size: size <= 32_000 and body["text"] and body.keys() <= {"text", "thread"},
    "teams": _teams_takes,
    "json": lambda body, size: True,
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        chat, data = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        kind, body = self.path.split("/")[1], json.loads(data)
        chat.attempts += 1
        status = chat.statuses.pop(0) if chat.statuses else 202 if kind == "teams" else 200
        if status < 300 and not (
            self.headers["Content-Type"].startswith("application/json") and TAKES[kind](body, len(data))
        ):
            status = 400
        if status < 300:
            chat.received.append((self.path, body))
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.send_header("Location", "/json/moved")
        self.end_headers()
        self.wfile.write(b"ok" if status < 300 else f"refused {self.path}".encode())

    def log_message(self, *_):
        pass


class _Chat(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.received, self.statuses, self.attempts = [], [], 0

    def url(self, kind, name="a"):
        return f"http://127.0.0.1:{self.server_port}/{kind}/{name}?token={SECRET}"

    def script(self, *statuses):
        """What it answers next."""
        self.statuses += statuses


def chat_server():
    return in_background(_Chat())

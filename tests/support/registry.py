"""The reading half of a Confluent-compatible schema registry, on loopback, written from its API reference."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from support.servers import in_background


class Registry(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.subjects = {}
        self.levels = {None: "BACKWARD"}
        self.authorization = None  # the header that it demands
        self.forced = None  # a status and a body for every request
        self.asked = []

    def register(self, subject, schema, kind=None, references=()):
        versions = self.subjects.setdefault(subject, {})
        number = max(versions, default=0) + 1
        versions[number] = {
            "subject": subject,
            "version": number,
            "id": sum(map(len, self.subjects.values())) + 1,
            "schema": schema if isinstance(schema, str) else json.dumps(schema),
            **({"schemaType": kind} if kind else {}),
            **(
                {"references": [{"name": n, "subject": s, "version": v} for n, s, v in references]}
                if references
                else {}
            ),
        }
        return f"{self.url}/subjects/{subject}"

    def answer(self, path, authorization):
        self.asked.append(path)
        if self.forced:
            return self.forced
        if authorization != self.authorization:
            return 401, {"error_code": 401, "message": f"Unauthorized: {authorization}"}
        if found := re.fullmatch(r"/config(?:/([^/]+))?", path):
            level = self.levels.get(found[1] and unquote(found[1]))
            return (200, {"compatibilityLevel": level}) if level else (404, {"error_code": 40408, "message": "None."})
        if not (found := re.fullmatch(r"/subjects/([^/]+)/versions(?:/(\w+))?", path)):
            return 404, {"error_code": 404, "message": "HTTP 404 Not Found"}
        if not (versions := self.subjects.get(unquote(found[1]))):
            return 404, {"error_code": 40401, "message": "No such subject."}
        if not found[2]:
            return 200, list(versions)
        version = versions.get(max(versions) if found[2] == "latest" else int(found[2]))
        return (200, version) if version else (404, {"error_code": 40402, "message": "No such version."})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, answer = self.server.answer(urlsplit(self.path).path, self.headers["Authorization"])
        body = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/vnd.schemaregistry.v1+json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def serving():
    return in_background(Registry())

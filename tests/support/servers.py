"""Real servers on loopback. Each starts on first use, once per test process, and stops with it."""

import logging
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import uuid
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from support import SHUTDOWN

POSTGRES_PASSWORD = "correct-horse-battery"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def in_background(server):
    """An `http.server` that answers until the block ends."""
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def _postgres_programs():
    if named := os.environ.get("LASTRO_TEST_POSTGRES_BIN"):
        return Path(named)
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    return next((Path(path).resolve().parent for path in found if path), None)


@cache
def postgres_port():
    programs = _postgres_programs()
    if programs is None:
        pytest.skip("needs PostgreSQL: put initdb on PATH, or name its folder in LASTRO_TEST_POSTGRES_BIN")
    home, port = Path(tempfile.mkdtemp(prefix="lastro-postgres-")), free_port()
    (home / "password").write_text(POSTGRES_PASSWORD)
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # PostgreSQL refuses to be root
    for path in (home, home / "password") if user else ():
        shutil.chown(path, user)

    def run(program, *arguments):
        command = [programs / program, "-D", home / "data", *arguments]
        done = subprocess.run(command, user=user, cwd=home, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr

    SHUTDOWN.callback(shutil.rmtree, home, ignore_errors=True)
    run("initdb", "-U", "postgres", "-A", "password", "--pwfile=password", "-E", "UTF8", "--locale=C.UTF-8", "-N")
    # A zone other than UTC, so that a rule which leans on the server's shows.
    options = f"-p {port} -h 127.0.0.1 -F -c unix_socket_directories= -c timezone=Asia/Tokyo"
    run("pg_ctl", "-w", "-l", home / "log", "-o", options, "start")
    SHUTDOWN.callback(run, "pg_ctl", "-m", "immediate", "stop")
    return port


class Schema:
    """An empty schema. `server` is the entry by which a contract reaches it."""

    def __init__(self, connection, name, login):
        self.connection = connection
        self.name = name
        self.settings = login
        self.server = {"server": "pg", "type": "postgres", "database": "postgres", "schema": name, **self.settings}

    def execute(self, statement, parameters=None):
        return self.connection.execute(statement, parameters)


@contextmanager
def postgres_schema():
    port = postgres_port()
    import psycopg

    name = f"s_{uuid.uuid4().hex[:12]}"
    login = {"host": "127.0.0.1", "port": port, "user": "postgres", "password": POSTGRES_PASSWORD}
    with psycopg.connect(**login, dbname="postgres", autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {name}; SET search_path = {name}; SET TimeZone = 'UTC'")
        yield Schema(connection, name, login)
        connection.execute(f"DROP SCHEMA {name} CASCADE")


@cache
def s3_endpoint():
    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer(ip_address="127.0.0.1", port=free_port(), verbose=False)
    server.start()
    SHUTDOWN.callback(server.stop)
    return "http://{}:{}".format(*server.get_host_and_port())


def s3_bucket(monkeypatch):
    """A client and a new bucket, with the environment set so that no AWS call can go anywhere else."""
    environment = {
        "AWS_ENDPOINT_URL": s3_endpoint(),
        "AWS_ACCESS_KEY_ID": "test-key",
        "AWS_SECRET_ACCESS_KEY": "test-secret",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "no_proxy": "127.0.0.1",
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("AWS_PROFILE", raising=False)
    import boto3

    client, name = boto3.Session().client("s3"), f"b-{uuid.uuid4().hex[:12]}"
    client.create_bucket(Bucket=name)
    return client, name

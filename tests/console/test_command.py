import signal
import socket
import subprocess
import sys

import httpx
from support import cli
from support.projects import Project

import lastro


def test_it_prints_an_address_that_works_and_stops_on_ctrl_c():
    lastro.run(Project.aurora().path, lake="elsewhere")
    command = [sys.executable, "-m", "lastro", "console", ".", "--port", "0", "--lake", "elsewhere"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.strip() for line in process.stdout if "http://127.0.0.1:" in line)
            home = httpx.get(address, follow_redirects=True, trust_env=False, timeout=60)
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (0, "")
    assert 'data-count="bronze">7<' in home.text


def test_a_missing_folder_or_a_busy_port_is_named():
    missing = cli("console", "nowhere")
    assert (missing.code, "no folder nowhere" in missing.err) == (2, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = cli("console", "--port", taken.getsockname()[1])
    assert (busy.code, "--port" in busy.err) == (2, True)


def test_without_the_extra_it_prints_the_install_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert "pip install '.[console]'" in cli("console").err

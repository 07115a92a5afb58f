import os

import pytest

# CI cannot install the real packages, and there a skip is a failure.
collect_ignore = [] if os.environ.get("LASTRO_TEST_DBT_PACKAGES") else ["test_real_packages.py"]


@pytest.fixture(autouse=True)
def _offline(monkeypatch):
    """Should a test come to install from the hub by mistake, it reaches no host."""
    monkeypatch.setenv("DBT_PACKAGE_HUB_URL", "nowhere")
    monkeypatch.delenv("LASTRO_DBT_PACKAGES", raising=False)
    monkeypatch.delenv("LASTRO_DBT_EXECUTABLE", raising=False)

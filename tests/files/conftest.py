import pytest

from lastro.files import content


@pytest.fixture(params=[16, 1 << 22], ids=["tiny blocks", "one block"])
def any_block_size(request, monkeypatch):
    """With tiny blocks, every quote, line end and character gets to straddle two of them."""
    monkeypatch.setattr(content, "CHUNK_BYTES", request.param)

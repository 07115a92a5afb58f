import pytest
from support.servers import postgres_schema


@pytest.fixture
def postgres():
    with postgres_schema() as schema:
        yield schema

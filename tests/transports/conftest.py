import pytest

from tests.settings import POSTGRES_PORT


@pytest.fixture
def postgres():
    """A connection from which to watch the server that deployments use."""
    import psycopg

    assert POSTGRES_PORT, "Set TEST_POSTGRES_PORT. Without it, any local server would be used."
    server = {"host": "127.0.0.1", "port": POSTGRES_PORT, "user": "postgres"}
    with psycopg.connect(**server, autocommit=True) as connection:
        yield connection

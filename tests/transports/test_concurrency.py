"""Many callers at once, against real servers on loopback."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.support.agent import LEGACY, MODERN, RemoteAgent, data_of, error_of
from tests.support.processes import PATIENCE

CALLERS, ROUNDS = 32, 3
PLACES = [("de", "Europe/Berlin"), ("ja", "Asia/Tokyo"), ("pt", "Europe/Lisbon"), None]
CREATE_ACCOUNTS = f"""
import json
from testproject.library.management.commands.seed import create_account
users = [create_account(f"caller{{number}}") for number in range({CALLERS})]
print(json.dumps([user.auth_token.key for user in users]))
"""


@pytest.fixture
def crowd(deploy):
    def crowd(**env):
        site = deploy("tests.transports.site.settings", **env)
        printed = site.manage("shell", "-c", CREATE_ACCOUNTS, check=True).stdout
        return site, json.loads(printed.splitlines()[-1])

    return crowd


def visit(server, number, token, start, tenants):
    """Call as one user, and check that every answer is this user's."""
    name, place = f"caller{number}", PLACES[number % len(PLACES)] if tenants else None
    headers = {"Authorization": f"Token {token}"}
    if place:
        headers |= {"X-Language": place[0], "X-Zone": place[1]}
    revision = LEGACY if number % 3 else MODERN
    with RemoteAgent(server.mcp_url, headers=headers, revision=revision) as agent:
        start.wait()
        for round_ in range(ROUNDS):
            response = agent.post("tools/call", {"name": "me"})
            assert response.status_code == 200
            me = data_of(response.json()["result"])
            assert (me["user"], me["own_urls"]) == (name, bool(place))
            assert (me["language"], me["zone"]) == (place or ("en-us", "UTC"))
            if tenants:
                assert response.headers["X-Thread-State"] == "en-us UTC tests.transports.site.urls"

            review = {"book": round_ + 1, "rating": 3, "text": f"{name} {round_}"}
            created = data_of(agent.call("review_create", review))
            assert (created["reviewer"], created["text"]) == (name, review["text"])
            assert error_of(agent.call("author_create", {"name": name}))["status"] == 403
        wrong = {"Authorization": "Token wrong"}
        assert agent.post("tools/call", {"name": "me"}, headers=wrong).status_code == 401


def rush(server, tokens, tenants):
    start = Barrier(CALLERS, timeout=PATIENCE)
    with ThreadPoolExecutor(CALLERS) as pool:
        visits = [pool.submit(visit, server, *each, start, tenants) for each in enumerate(tokens)]
    for finished in visits:
        finished.result()


@pytest.mark.parametrize("kind", ["gunicorn", "uvicorn"])
@pytest.mark.parametrize("tenants", ["", "1"], ids=["stock middleware", "tenant middleware"])
def test_each_caller_gets_their_own_answers(crowd, kind, tenants):
    site, tokens = crowd(WITH_TENANTS=tenants)
    with site.serve(kind) as server:
        rush(server, tokens, tenants)
        with site.agent(server, "reader") as agent:
            assert data_of(agent.call("review_list", {"rating": 3}))["count"] == CALLERS * ROUNDS


@pytest.mark.postgres
@pytest.mark.parametrize("kind", ["gunicorn", "uvicorn"])
def test_no_database_connection_is_left_open(crowd, postgres, kind):
    def connections():
        query = "SELECT count(*) FROM pg_stat_activity WHERE starts_with(datname, %s)"
        return postgres.execute(query, [site.database.stem]).fetchone()[0]

    site, tokens = crowd()
    with site.serve(kind) as server:
        rush(server, tokens, tenants=False)
        # A connection is closed after its response has gone out.
        deadline = time.monotonic() + PATIENCE
        while connections() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert connections() == 0


@pytest.mark.parametrize("kind", ["gunicorn", "uvicorn"])
def test_a_chunked_message_is_answered(deployment, kind):
    with deployment.serve(kind) as server, deployment.agent(server, "reader") as agent:
        message = agent.message("tools/call", {"name": "loan_list"})
        body = json.dumps(message).encode()
        response = agent.send(iter([body[:20], body[20:]]), agent.headers_for(message))
    assert response.request.headers["Transfer-Encoding"] == "chunked"
    assert data_of(response.json()["result"])["count"] == 1

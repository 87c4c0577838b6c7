"""The official Python client's own OAuth flow, against real servers on loopback."""

import json

import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from testproject.library.management.commands.seed import PASSWORD
from tests.oauth.clients import CALLBACK, bearer, hidden_fields
from tests.support.agent import MODERN, RemoteAgent

pytestmark = pytest.mark.anyio


def http_client(**options):
    return httpx2.AsyncClient(timeout=60, trust_env=False, **options)


class Person:
    """Signs in as the reader when asked to, and allows whatever is asked."""

    def __init__(self, browser):
        self.browser = browser
        self.pages = []

    async def open(self, url):
        page = await self.browser.get(url)
        while page.status_code == 200 and (fields := hidden_fields(page.text)):
            self.pages.append(fields.get("scope", "login"))
            answers = {"username": "reader", "password": PASSWORD, "allow": "Allow"}
            page = await self.browser.post(page.url, data=fields | answers)
        assert page.status_code == 200, page.text


@pytest.mark.parametrize(
    ("program", "prefix", "path", "mode"),
    [
        # Not "auto", which gives the whole sign-in ten seconds before it starts another.
        ("gunicorn", "", "/mcp/", MODERN),
        ("uvicorn", "", "/mcp", "legacy"),
        # gunicorn turns away whatever is outside the prefix, /.well-known/ included.
        ("gunicorn", "/library", "/mcp", MODERN),
    ],
)
async def test_from_a_pasted_url_to_a_revoked_token(deploy, program, prefix, path, mode):
    deployment = deploy("tests.oauth.settings", SCRIPT_NAME=prefix)
    with deployment.serve(program) as server:
        base = server.url + prefix
        async with http_client(follow_redirects=True) as browser:
            person = Person(browser)
            auth = BrowserAuth("Tests", open_url=person.open, http_client_factory=http_client)
            account = auth.for_server(base + path)
            async with (
                http_client(auth=auth) as http,
                Client(streamable_http_client(base + path, http_client=http), mode=mode) as client,
            ):
                found = await client.call_tool("book_list", {"search": "moonstone"})
                (book,) = json.loads(found.content[0].text)["results"]
                assert person.pages == ["login", "mcp:read"]

                review = await client.call_tool("review_create", {"book": book["id"], "rating": 5})
                assert review.structured_content["reviewer"] == "reader"
                assert person.pages == ["login", "mcp:read", "mcp:read mcp:write"]

                refused = await client.call_tool("author_create", {"name": "Anne Brontë"})
                assert json.loads(refused.content[0].text)["status"] == 403

                old = await account.get_access_token()
                await account.refresh()
                new = await account.get_access_token()
                assert new != old
                assert not (await client.call_tool("loan_list", {})).is_error
                assert len(person.pages) == 3

            async with http_client(headers=bearer(new)) as http:
                assert (await http.get(f"{base}/api/books/")).status_code == 401

            def status_with(token):
                with RemoteAgent(base + path, headers=bearer(token)) as agent:
                    return agent.post("tools/list").status_code

            assert (status_with(old), status_with(new)) == (401, 200)
            assert await account.delete_tokens(revoke=True)
            assert status_with(new) == 401


async def test_a_registration_made_on_one_server_can_lose_its_name_on_another(deploy):
    deployment = deploy("tests.oauth.settings")
    metadata = {"client_name": "Assistant", "redirect_uris": [CALLBACK]}
    async with http_client() as http:
        with deployment.serve() as first:
            given = (await http.post(f"{first.url}/o/register/", json=metadata)).json()
        with deployment.serve() as second:
            updated = await http.put(
                f"{second.url}/o/register/{given['client_id']}/",
                json=metadata | {"client_name": None},
                headers=bearer(given["registration_access_token"]),
            )
    assert updated.status_code == 200
    assert "client_name" not in updated.json()

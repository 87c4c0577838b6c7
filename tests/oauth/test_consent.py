"""Registration as real clients do it, and the page that their users see."""

import json

import pytest
from django.utils.html import strip_tags
from oauth2_provider.cimd import SafeMetadataFetcher
from oauth2_provider.models import Application

from django_mcp.contrib.oauth.toolkit.registration import OpenRegistration
from tests.oauth.clients import (
    CALLBACK,
    OAuthClient,
    agent_with,
    answer_in,
    api_statuses,
    bearer,
    hidden_fields,
)
from tests.support.agent import data_of

pytestmark = pytest.mark.usefixtures("site")
DOCUMENT_URL = "https://publisher.example/client.json"


def text_of(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.text).split())


@pytest.fixture
def publish(monkeypatch, reader):
    """Stand in for the toolkit's download of a client ID metadata document."""

    def publish(**fields):
        document = {
            "client_id": DOCUMENT_URL,
            "client_name": "Published",
            "redirect_uris": [CALLBACK],
            **fields,
        }
        monkeypatch.setattr(SafeMetadataFetcher, "fetch", lambda self, url: (document, 300))
        return OAuthClient(reader, DOCUMENT_URL)

    return publish


@pytest.mark.parametrize(
    ("registered", "used"),
    [
        ("cursor://anysphere.cursor-mcp/oauth/callback",) * 2,
        ("http://localhost/callback", "http://localhost:49152/callback"),
        ("http://127.0.0.1:33418/", "http://127.0.0.1:49152/"),
        ("https://assistant.example/callback?connector=7",) * 2,
    ],
)
def test_each_kind_of_callback_works(reader, registered, used):
    client = OAuthClient.register(reader, redirect_uris=[CALLBACK, registered])
    client.callback = used
    assert data_of(agent_with(client.token()).call("notes_get")) == {"user": "reader"}


def test_registration_is_bounded_in_size_and_for_each_address(client, monkeypatch, caplog):
    def register(address, callback=CALLBACK):
        metadata = {"redirect_uris": [callback]}
        return client.post("/o/register/", metadata, "application/json", REMOTE_ADDR=address)

    monkeypatch.setattr(OpenRegistration, "rate", "2/hour")
    assert [register("192.0.2.1").status_code for _ in range(3)] == [201, 201, 401]
    assert register("192.0.2.2", CALLBACK + "x" * 20_000).status_code == 401
    assert register("192.0.2.2").status_code == 201
    assert Application.objects.count() == 3
    assert "over 2/hour" in caplog.text
    assert "over 16384 bytes" in caplog.text


def test_an_update_is_bounded_too(assistant):
    metadata = {"redirect_uris": [f"{CALLBACK}/{number}" for number in range(1000)]}
    headers = bearer(assistant.registration_token)
    url = f"/o/register/{assistant.id}/"
    assert assistant.http.put(url, metadata, "application/json", headers=headers).status_code == 400
    assert Application.objects.get().redirect_uris == CALLBACK


@pytest.mark.parametrize("text", ["\0", "\ud83d"])
def test_text_that_a_database_would_refuse_is_a_bad_request(client, text):
    for metadata in ({"client_name": text}, {"redirect_uris": [CALLBACK + text]}):
        body = json.dumps({"redirect_uris": [CALLBACK], **metadata})
        assert client.post("/o/register/", body, "application/json").status_code == 400
    assert not Application.objects.exists()


def test_a_code_is_never_sent_over_plain_http_or_to_an_unregistered_callback(reader):
    client = OAuthClient.register(reader, redirect_uris=["http://assistant.example/callback"])
    assert client.ask().status_code == 400
    assert client.ask(redirect_uri=CALLBACK, resource="http://testserver/").status_code == 400


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"grant_types": ["authorization_code", "urn:ietf:params:oauth:grant-type:device_code"]},
        {"grant_types": ["authorization_code", "urn:ietf:params:oauth:grant-type:jwt-bearer"]},
        {
            "token_endpoint_auth_method": "private_key_jwt",
            "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"],
        },
    ],
)
def test_a_url_can_be_the_client_id(publish, fields):
    client = publish(**fields)
    assert "The client's name comes from publisher.example." in text_of(client.ask())
    token = client.refresh(client.tokens(scope=None, resource=None))["access_token"]
    assert data_of(agent_with(token).call("notes_get")) == {"user": "reader"}
    assert api_statuses(token) == [401, 403, 403]


@pytest.mark.parametrize(
    "fields", [{"grant_types": ["implicit"]}, {"token_endpoint_auth_method": "private_key_jwt"}]
)
def test_a_document_with_nothing_we_can_grant_is_refused(publish, fields):
    assert publish(**fields).ask().status_code == 400


def test_a_visitor_signs_in_on_the_projects_own_page(assistant):
    assistant.browser.logout()
    assert assistant.ask()["Location"].startswith("/accounts/login/?next=/o/authorize/")


def test_the_page_says_who_asks_for_what_and_where_it_goes(assistant):
    text = text_of(assistant.ask(scope="mcp:read mcp:write read", resource=None))
    for words in (
        "Allow Assistant to use Lending library?",
        "signed in as reader",
        "Read the data that you can see (mcp:read)",
        "Create, change and delete data as you (mcp:write)",
        "Reading scope (read)",
        "goes to assistant.example and works only at http://testserver/mcp.",
        "The client chose its own name.",
    ):
        assert words in text


def test_a_clients_name_is_only_text(reader):
    page = OAuthClient.register(reader, client_name="<script>&").ask().text
    assert "&lt;script&gt;&amp;" in page
    assert "<script" not in page


@pytest.mark.parametrize("name", ["", None])
def test_a_client_needs_no_name(reader, name):
    assert "an unnamed client" in text_of(OAuthClient.register(reader, client_name=name).ask())


def test_the_projects_own_clients_see_the_toolkits_page(reader):
    text = text_of(OAuthClient.provision(reader).ask(scope="read", resource=None))
    assert "Authorize In-house?" in text
    assert "MCP" not in text


def test_a_trusted_application_still_skips_consent(reader):
    client = OAuthClient.provision(reader, skip_authorization=True)
    code = answer_in(client.ask(resource=None))["code"]
    assert api_statuses(client.exchange(code)["access_token"]) == [401, 403, 403]


def test_every_answer_names_the_issuer(assistant):
    fields = hidden_fields(assistant.ask().text)
    cancelled = answer_in(assistant.browser.post("/o/authorize/", fields))
    assert cancelled == {"error": "access_denied", "state": "xyz", "iss": "http://testserver"}
    assert assistant.authorize()["iss"] == "http://testserver"
    assert assistant.authorize(scope="unknown")["iss"] == "http://testserver"

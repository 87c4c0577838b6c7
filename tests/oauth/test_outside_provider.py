"""The recipe in docs/oauth.md, run as written against a key set on loopback."""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import ModuleType

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from django.test import Client
from django.urls import path
from rest_framework.authentication import TokenAuthentication
from rest_framework_simplejwt.authentication import JWTAuthentication
from rest_framework_simplejwt.tokens import AccessToken

from django_mcp import MCPView, Server
from tests.oauth import notes
from tests.oauth.clients import agent_with, bearer, challenge_of
from tests.oauth.manual import documented
from tests.support.agent import Agent, data_of

ISSUER, RESOURCE = "https://id.example.com", "https://api.example.com/mcp"


def new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


@pytest.fixture(scope="module")
def key():
    return new_key()


@pytest.fixture(scope="module")
def key_set_url(key):
    public = jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key(), as_dict=True)

    class KeySet(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"keys": [public | {"kid": "one"}]}).encode())

    with HTTPServer(("127.0.0.1", 0), KeySet) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def serve(key_set_url, monkeypatch, mount, settings, reader):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    recipe = ModuleType("library.authentication")
    source = documented("library/authentication.py")
    exec(source.replace("{ISSUER}/jwks.json", key_set_url), vars(recipe))
    monkeypatch.setitem(sys.modules, recipe.__name__, recipe)
    monkeypatch.setattr(recipe, "__spec__", pytest.__spec__)
    configured = {}
    exec(documented("settings.py, with an outside provider"), configured)
    settings.ALLOWED_HOSTS = ["*"]
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    classes = [recipe.ProviderAuthentication, TokenAuthentication, JWTAuthentication]

    def serve(**changes):
        oauth = configured["DJANGO_MCP"]["OAUTH"] | changes
        mount(
            notes.notes_at("notes", {"authentication_classes": classes}),
            path("other/", MCPView.as_view(server=Server())),
            OAUTH=oauth,
            AUTHENTICATION_CLASSES=classes,
        )

    serve()
    return serve


@pytest.fixture
def client(serve):
    return Client(HTTP_HOST="api.example.com", HTTP_X_FORWARDED_PROTO="https")


@pytest.fixture
def issue(key):
    def issue(signed_by=key, **claims):
        usual = {"iss": ISSUER, "aud": RESOURCE, "sub": "reader", "scope": "mcp:read"}
        claims = {**usual, "exp": time.time() + 60, **claims}
        present = {name: value for name, value in claims.items() if value is not None}
        return jwt.encode(present, signed_by, "RS256", {"kid": "one"})

    return issue


def write(token, client):
    return agent_with(token, client=client).post("tools/call", {"name": "notes_post"})


def test_clients_are_sent_to_the_provider(client):
    address = challenge_of(Agent(client=client, url="/mcp").post("tools/list"))["resource_metadata"]
    document = client.get(address).json()
    assert (document["resource"], document["authorization_servers"]) == (RESOURCE, [ISSUER])
    assert client.get("/.well-known/oauth-authorization-server").status_code == 404


@pytest.mark.parametrize("audience", [RESOURCE, f"{RESOURCE}/", ["other", RESOURCE]])
def test_a_token_works_through_its_endpoint_alone(client, issue, audience):
    token = issue(aud=audience)
    assert data_of(agent_with(token, client=client).call("notes_get")) == {"user": "reader"}
    assert client.get("/notes/", headers=bearer(token)).status_code == 401
    assert agent_with(token, client=client, url="/other/").post("tools/list").status_code == 401


@pytest.mark.parametrize(
    "claims",
    [
        {"aud": "https://api.example.com/"},
        {"aud": None},
        {"iss": "https://elsewhere.example"},
        {"exp": 1},
        {"exp": None},
        {"sub": "nobody"},
    ],
)
def test_any_other_token_is_refused(client, issue, claims):
    response = write(issue(scope="mcp:write", **claims), client)
    assert (response.status_code, challenge_of(response)["error"]) == (401, "invalid_token")


def test_a_forgery_and_an_inactive_user_are_refused(client, issue, reader):
    assert write(issue(new_key()), client).status_code == 401
    assert write("not.a.token", client).status_code == 401
    reader.is_active = False
    reader.save()
    assert write(issue(), client).status_code == 401


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        ({"scope": "mcp:read"}, 403),
        ({"scope": None}, 403),
        ({"scope": "openid mcp:write"}, 200),
        ({"scope": None, "scp": ["mcp:write"]}, 200),
    ],
)
def test_scopes_are_read_from_the_claims(client, issue, claims, status):
    assert write(issue(**claims), client).status_code == status


def test_the_scopes_can_have_the_providers_names(serve, client, issue):
    serve(READ_SCOPE="notes.read", WRITE_SCOPE="notes.write")
    challenge = challenge_of(write(issue(scope="notes.read"), client))
    assert (challenge["error"], challenge["scope"]) == (
        "insufficient_scope",
        "notes.read notes.write",
    )
    assert write(issue(scope="notes.write"), client).status_code == 200


def test_other_credentials_need_no_scope(serve, client, reader):
    own_jwt = AccessToken.for_user(reader)
    assert data_of(Agent(reader, client=client).call("notes_post"))
    assert write(own_jwt, client).status_code == 200
    # With no authenticator named, any bearer token may be the provider's.
    serve(AUTHENTICATION_CLASS=None)
    assert write(own_jwt, client).status_code == 403

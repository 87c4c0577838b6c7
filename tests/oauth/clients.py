"""An OAuth client and its user's browser, one step at a time."""

import base64
import hashlib
import re
import secrets
from datetime import timedelta
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.test import Client
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application

from tests.support.agent import Agent

ENDPOINT = "http://testserver/mcp"
CALLBACK = "https://assistant.example/callback"
VERIFIER = "v" * 50
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode()[:-1]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def agent_with(token, **options):
    return Agent(headers=bearer(token), **options)


def challenge_of(response):
    """Return the parameters of the Bearer challenge."""
    header = response.headers["WWW-Authenticate"]
    assert header.startswith("Bearer "), header
    return dict(re.findall(r'(\w+)="([^"]*)"', header))


def api_statuses(token):
    """Send a token straight to a DRF view, and to two views that take any token."""
    paths = ("/notes/", "/any-token/", "/mcp/beneath/")
    return [Client().get(path, headers=bearer(token)).status_code for path in paths]


def stored_token(user, scope="mcp:read", resource=(ENDPOINT,), seconds=60):
    """Put a token straight in the database, as an administrator or an earlier set-up might."""
    return AccessToken.objects.create(
        user=user,
        token=secrets.token_hex(),
        scope=scope,
        resource=list(resource),
        expires=timezone.now() + timedelta(seconds=seconds),
    ).token


def hidden_fields(page):
    fields = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            attributes = dict(attributes)
            if attributes.get("type") == "hidden":
                fields[attributes["name"]] = attributes.get("value", "")

    Reader().feed(page)
    return fields


def answer_in(response):
    url = urlsplit(response["Location"])
    return dict(parse_qsl(url.query) + parse_qsl(url.fragment))


def encoded(parameters):
    return urlencode({k: v for k, v in parameters.items() if v is not None}, doseq=True)


class OAuthClient:
    """In every step, a parameter given as None is left out."""

    def __init__(self, user, client_id, secret=None, callback=CALLBACK):
        self.id, self.secret, self.callback = client_id, secret, callback
        self.http, self.browser = Client(), Client()
        self.browser.force_login(user)

    @classmethod
    def register(cls, user, through=None, **metadata):
        metadata = {
            "client_name": "Assistant",
            "redirect_uris": [CALLBACK],
            "grant_types": ["authorization_code", "refresh_token"],
            "token_endpoint_auth_method": "none",
            **metadata,
        }
        response = (through or Client()).post("/o/register/", metadata, "application/json")
        assert response.status_code == 201, response.content
        given = response.json()
        client = cls(
            user, given["client_id"], given.get("client_secret"), metadata["redirect_uris"][0]
        )
        client.registration_token = given["registration_access_token"]
        return client

    @classmethod
    def provision(cls, user, grant_type="authorization-code", **fields):
        """Make one of the project's own applications."""
        application = Application.objects.create(
            name="In-house",
            client_type="confidential",
            client_secret="secret",
            authorization_grant_type=grant_type,
            redirect_uris=CALLBACK,
            **fields,
        )
        return cls(user, application.client_id, "secret")

    def ask(self, **parameters):
        """Open the authorization URL."""
        query = {
            "response_type": "code",
            "client_id": self.id,
            "redirect_uri": self.callback,
            "state": "xyz",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "scope": "mcp:read",
            "resource": ENDPOINT,
            **parameters,
        }
        return self.browser.get(f"/o/authorize/?{encoded(query)}")

    def authorize(self, form=None, **parameters):
        """Consent if asked to, and return what arrives at the callback."""
        response = self.ask(**parameters)
        if response.status_code == 200:
            fields = {**hidden_fields(response.text), "allow": "Allow", **(form or {})}
            response = self.browser.post(response.wsgi_request.get_full_path(), fields)
        return answer_in(response)

    def post(self, path="/o/token/", **parameters):
        body = encoded({"client_id": self.id, "client_secret": self.secret, **parameters})
        return self.http.post(path, body, "application/x-www-form-urlencoded")

    def exchange(self, code, **parameters):
        return self.post(
            grant_type="authorization_code",
            code=code,
            redirect_uri=self.callback,
            code_verifier=VERIFIER,
            **parameters,
        ).json()

    def tokens(self, **parameters):
        code = self.authorize(**parameters)["code"]
        return self.exchange(code, resource=parameters.get("resource", ENDPOINT))

    def token(self, **parameters):
        return self.tokens(**parameters)["access_token"]

    def refresh(self, tokens, **parameters):
        parameters = {"refresh_token": tokens["refresh_token"], **parameters}
        return self.post(grant_type="refresh_token", **parameters).json()

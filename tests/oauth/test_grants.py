"""Every token that a client can obtain, against the endpoint and against the REST API."""

import base64

import pytest
from django.urls import path
from oauth2_provider.models import AccessToken, DeviceGrant

from django_mcp import MCPView, Server
from testproject.library.management.commands.seed import PASSWORD
from tests.oauth.clients import ENDPOINT, OAuthClient, agent_with, api_statuses, bearer
from tests.support.agent import data_of

REFUSED, ACCEPTED = [401, 403, 403], [200, 200, 200]
DEVICE = "urn:ietf:params:oauth:grant-type:device_code"
OTHER_AUDIENCES = [
    "http://testserver",
    "http://testserver/",
    "http://testserver/notes/",
    "http://testserver/mcp/beneath/",
    "http://testserver/mcp/../notes/",
    "http://testserver:8000/mcp",
    "https://testserver/mcp",
    "http://testserver.example/mcp",
    "http://user@testserver/mcp",
    "http://[/mcp",
    "/mcp",
    [ENDPOINT, "http://testserver/"],
    ["http://testserver/", ENDPOINT],
]


def assert_only_for_the_endpoint(token):
    assert data_of(agent_with(token).call("notes_get")) == {"user": "reader"}
    assert api_statuses(token) == REFUSED


@pytest.fixture(params=["registered", "provisioned"])
def any_client(request, site, reader):
    make = OAuthClient.register if request.param == "registered" else OAuthClient.provision
    return make(reader)


@pytest.mark.parametrize("resource", [ENDPOINT, f"{ENDPOINT}/", "HTTP://TestServer:80/mcp", None])
@pytest.mark.parametrize("at_exchange", [f"{ENDPOINT}/", None])
def test_any_spelling_of_the_resource_or_none_means_the_endpoint(any_client, resource, at_exchange):
    code = any_client.authorize(resource=resource)["code"]
    token = any_client.exchange(code, resource=at_exchange)["access_token"]
    assert_only_for_the_endpoint(token)
    assert agent_with(token, url="/mcp").post("tools/list").status_code == 200


@pytest.mark.parametrize(
    ("asked", "granted"),
    [
        (None, "mcp:read"),
        ("", "mcp:read"),
        ("mcp:write", "mcp:write"),
        ("mcp:read offline_access", "mcp:read"),
        ("mcp:read write", "mcp:read write"),
        ("read write", "mcp:read read write"),
    ],
)
def test_whatever_the_scopes_the_token_is_for_the_endpoint(any_client, asked, granted):
    tokens = any_client.tokens(scope=asked)
    assert tokens["scope"] == granted
    assert_only_for_the_endpoint(tokens["access_token"])


@pytest.mark.parametrize("scope", [None, "read write"])
def test_a_self_registered_client_cannot_ask_for_the_api_instead(assistant, scope):
    assert_only_for_the_endpoint(assistant.token(scope=scope, resource=None))
    answer = assistant.authorize(scope=scope, resource="http://testserver/")
    assert answer["error"] == "invalid_target"


def test_any_other_audience_is_refused_at_every_step(any_client):
    code, tokens = any_client.authorize()["code"], any_client.tokens()
    for resource in OTHER_AUDIENCES:
        answer = any_client.authorize(resource=resource)
        assert (answer["error"], answer["state"]) == ("invalid_target", "xyz"), resource
        assert any_client.exchange(code, resource=resource)["error"] == "invalid_target", resource
        assert any_client.refresh(tokens, resource=resource)["error"] == "invalid_target", resource
    assert_only_for_the_endpoint(any_client.refresh(tokens)["access_token"])


def test_the_consent_form_cannot_carry_another_audience(any_client):
    assert any_client.authorize({"resource": "http://testserver/"})["error"] == "invalid_target"
    code = any_client.authorize({"resource": ""})["code"]
    assert_only_for_the_endpoint(any_client.exchange(code)["access_token"])


def test_a_refresh_neither_widens_the_scope_nor_sheds_ours(any_client):
    tokens = any_client.tokens(scope="mcp:read read")
    assert any_client.refresh(tokens, scope="mcp:write")["error"] == "invalid_scope"
    assert any_client.refresh(tokens, scope="write")["error"] == "invalid_scope"
    fresh = any_client.refresh(tokens, scope="read", resource=f"{ENDPOINT}/")
    assert fresh["scope"] == "mcp:read read"
    assert_only_for_the_endpoint(fresh["access_token"])


@pytest.mark.parametrize("scope", ["mcp:write offline_access", "offline_access", "read write"])
def test_a_refresh_may_repeat_the_scopes_that_were_first_asked_for(any_client, scope):
    tokens = any_client.tokens(scope=scope)
    assert any_client.refresh(tokens, scope=scope)["scope"] == tokens["scope"]


def test_a_refresh_may_narrow_writing_to_reading(any_client):
    tokens = any_client.refresh(any_client.tokens(scope="mcp:write"), scope="mcp:read")
    assert tokens["scope"] == "mcp:read"


def test_an_inactive_user_cannot_refresh(assistant, reader):
    tokens = assistant.tokens()
    reader.is_active = False
    reader.save()
    assert assistant.refresh(tokens)["error"] == "invalid_grant"


def test_a_registration_token_opens_nothing_even_with_a_user(assistant, reader):
    signed_in = OAuthClient.register(reader, through=assistant.browser)
    assert AccessToken.objects.filter(user=reader).count() == 1
    for client in (assistant, signed_in):
        assert api_statuses(client.registration_token) == REFUSED
        assert agent_with(client.registration_token).post("tools/list").status_code == 401
        headers = bearer(client.registration_token)
        assert client.browser.get(f"/o/register/{client.id}/", headers=headers).status_code == 200


def by_password(client, **parameters):
    return client.post(
        grant_type="password", username="reader", password=PASSWORD, **parameters
    ).json()


def by_client_credentials(client, **parameters):
    return client.post(grant_type="client_credentials", **parameters).json()


def by_implicit(client, resource=None, scope=None):
    return client.authorize(response_type="token", resource=resource, scope=scope)


def by_device(client, resource=None, scope=None):
    started = client.post("/o/device-authorization/", scope=scope).json()
    if "error" in started:
        return started
    user = client.browser.session["_auth_user_id"]
    DeviceGrant.objects.update(status=DeviceGrant.AUTHORIZED, user=user)
    code = started["device_code"]
    return client.post(grant_type=DEVICE, device_code=code, resource=resource).json()


OTHER_GRANTS = pytest.mark.parametrize(
    ("grant_type", "obtain"),
    [
        ("password", by_password),
        ("client_credentials", by_client_credentials),
        ("implicit", by_implicit),
        (DEVICE, by_device),
    ],
)


@OTHER_GRANTS
@pytest.mark.parametrize("scope", [None, "read", "mcp:read"])
def test_a_self_registered_client_has_no_other_grant(site, reader, grant_type, obtain, scope):
    client = OAuthClient.register(
        reader, grant_types=[grant_type], token_endpoint_auth_method="client_secret_post"
    )
    assert obtain(client, scope=scope)["error"] == "unauthorized_client"
    assert AccessToken.objects.count() == 1, "the registration token alone"


@OTHER_GRANTS
@pytest.mark.filterwarnings("ignore:.*RFC 9700")
def test_the_projects_own_clients_keep_every_grant(site, reader, grant_type, obtain):
    client = OAuthClient.provision(reader, grant_type.replace("client_", "client-"))
    has_user = grant_type != "client_credentials"

    ordinary = obtain(client)
    assert ordinary["scope"] == "read write"
    assert api_statuses(ordinary["access_token"]) == [200 if has_user else 403, 200, 200]
    assert agent_with(ordinary["access_token"]).post("tools/list").status_code == 401

    ours = obtain(client, scope="mcp:read read")["access_token"]
    assert api_statuses(ours) == REFUSED
    assert agent_with(ours).post("tools/list").status_code == (200 if has_user else 403)

    elsewhere = obtain(client, scope="mcp:read", resource="http://testserver/")
    assert elsewhere["error"] == "invalid_target"


def test_a_device_cannot_add_our_scope_after_approval(site, reader):
    client = OAuthClient.provision(reader, DEVICE)
    assert by_device(client, scope="read", resource=ENDPOINT)["error"] == "invalid_scope"


@pytest.mark.parametrize("resource", [None, "http://testserver/"])
def test_the_projects_own_code_flow_is_as_it_was(site, reader, resource):
    site(provider={"SCOPES": {"books": "Books"}, "PKCE_REQUIRED": False})
    client = OAuthClient.provision(reader)
    plain = {"code_challenge": None, "code_challenge_method": None, "resource": resource}
    answer = client.authorize(scope=None, **plain)
    assert answer.keys() == {"code", "state"}
    tokens = client.post(
        grant_type="authorization_code", code=answer["code"], redirect_uri=client.callback
    ).json()
    assert tokens["scope"] == "books"
    token = client.refresh(tokens)["access_token"]
    assert api_statuses(token) == ACCEPTED
    assert agent_with(token).post("tools/list").status_code == 401


@pytest.mark.parametrize("pkce", [{"code_challenge": None}, {"code_challenge_method": "plain"}])
def test_s256_is_required_whatever_the_project_allows_others(site, assistant, pkce):
    site(provider={"PKCE_REQUIRED": False})
    assert assistant.authorize(**pkce)["error"] == "invalid_request"


def test_a_self_registered_client_is_no_trusted_client(site, reader, client):
    def status_of(party, url):
        basic = base64.b64encode(f"{party.id}:{party.secret}".encode()).decode()
        return client.get(url, headers={"Authorization": f"Basic {basic}"}).status_code

    stranger = OAuthClient.register(reader, token_endpoint_auth_method="client_secret_basic")
    own = OAuthClient.provision(reader)
    for url in ("/any-client/", f"/o/introspect/?token={stranger.token()}"):
        assert (status_of(stranger, url), status_of(own, url)) == (403, 200)


class TestSeveralEndpoints:
    STAFF = "http://testserver/staff/mcp"

    @pytest.fixture(autouse=True)
    def _mounted(self, site):
        site(
            path("staff/mcp/", MCPView.as_view(server=Server())),
            path("plain/mcp/", MCPView.as_view(server=Server(oauth=False))),
            path("<slug:tenant>/tools/", MCPView.as_view(server=Server())),
        )

    def reach(self, token):
        urls = ("/mcp/", "/staff/mcp/", "/plain/mcp/", "/north/tools/", "/south/tools/")
        return [
            url for url in urls if agent_with(token, url=url).post("tools/list").status_code != 401
        ]

    def test_each_is_its_own_audience(self, assistant):
        assert self.reach(assistant.token(resource=None)) == ["/mcp/"]
        assert self.reach(assistant.token(resource=self.STAFF)) == ["/staff/mcp/"]
        north = assistant.token(resource="http://testserver/north/tools/")
        assert self.reach(north) == ["/north/tools/"]
        assert data_of(agent_with(north, url="/north/tools/").call("notes_get"))

    def test_a_grant_keeps_to_its_endpoint(self, assistant):
        tokens = assistant.exchange(assistant.authorize(resource=self.STAFF)["code"])
        assert assistant.refresh(tokens, resource=ENDPOINT)["error"] == "invalid_target"
        assert self.reach(assistant.refresh(tokens)["access_token"]) == ["/staff/mcp/"]

    @pytest.mark.parametrize("resource", [[ENDPOINT, STAFF], "http://testserver/plain/mcp"])
    def test_two_at_once_or_one_without_oauth_is_refused(self, assistant, resource):
        assert assistant.authorize(resource=resource)["error"] == "invalid_target"

    def test_consent_for_one_does_not_pass_for_another(self, assistant):
        assistant.token()
        assert assistant.ask(resource=self.STAFF, approval_prompt="auto").status_code == 200

    def test_with_no_main_endpoint_the_client_must_name_one(self, site, assistant):
        site(
            *(path(f"{name}/", MCPView.as_view(server=Server(oauth=True))) for name in "ab"),
            OAUTH=False,
        )
        assert assistant.authorize(resource=None)["error"] == "invalid_target"

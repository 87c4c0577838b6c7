"""Tokens at the endpoint: who gets in, and how much each scope allows."""

import pytest
from django.test import Client
from django.urls import path
from oauth2_provider.contrib import rest_framework as toolkit
from oauth2_provider.models import AccessToken
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.permissions import IsAdminUser
from rest_framework.response import Response

from django_mcp import describe_prompt, describe_resource, describe_route
from tests.oauth import notes
from tests.oauth.clients import ENDPOINT, agent_with, bearer, challenge_of, stored_token
from tests.oauth.manual import documented
from tests.oauth.notes import notes_at
from tests.support.agent import LEGACY, MODERN, Agent, data_of, error_of

pytestmark = pytest.mark.usefixtures("site")
METADATA = "http://testserver/.well-known/oauth-protected-resource/mcp/"


def call(agent, name, arguments=None, **params):
    return agent.post("tools/call", {"name": name, "arguments": arguments or {}, **params})


def assert_asks_for(response, scope):
    assert response.status_code == 403
    assert challenge_of(response) == {
        "error": "insufficient_scope",
        "scope": scope,
        "resource_metadata": METADATA,
    }
    assert notes.written == []


def assert_invalid(token):
    response = call(agent_with(token), "notes_get")
    assert response.status_code == 401
    assert challenge_of(response)["error"] == "invalid_token"
    assert challenge_of(response)["resource_metadata"] == METADATA


def test_a_stranger_is_told_where_to_sign_in_and_what_else_would_do():
    response = Agent().post("tools/list")
    assert response.status_code == 401
    assert response["WWW-Authenticate"] == (
        f'Bearer scope="mcp:read", resource_metadata="{METADATA}", Token'
    )


def test_the_first_challenge_can_ask_for_more(site):
    site(OAUTH={"INITIAL_SCOPES": ["mcp:write", "read"]})
    assert challenge_of(Agent().post("tools/list"))["scope"] == "mcp:write read"


@pytest.mark.parametrize(
    "resource",
    [[], ["http://testserver/"], ["http://testserver/notes/"], ["https://a.example/mcp"]],
)
def test_a_token_for_another_audience_or_none_is_refused(reader, resource):
    assert_invalid(stored_token(reader, resource=resource))


def test_expired_revoked_and_unknown_tokens_are_refused(assistant, reader):
    revoked = assistant.token()
    assert assistant.post("/o/revoke_token/", token=revoked).status_code == 200
    for token in (stored_token(reader, seconds=-1), revoked, "unknown", "two words"):
        assert_invalid(token)


def test_the_documented_token_for_a_test_works(reader):
    names = {"user": reader}
    exec(documented("a token for a test"), names)
    names["client"].call_tool("notes_post")
    assert notes.written == ["reader"]


def test_an_inactive_user_is_refused(reader):
    token = stored_token(reader)
    reader.is_active = False
    reader.save()
    assert_invalid(token)


def test_an_open_endpoint_still_tells_a_client_that_its_token_is_stale(site, reader):
    site(PERMISSION_CLASSES=[])
    assert Agent().post("tools/list").status_code == 200
    assert_invalid(stored_token(reader, seconds=-1))


def test_a_token_in_the_query_is_no_credential(reader):
    agent = Agent(url=f"/mcp/?access_token={stored_token(reader)}")
    assert agent.post("tools/list").status_code == 401


def test_no_header_makes_a_request_pass_for_a_call(reader, client):
    headers = {**bearer(stored_token(reader)), "django_mcp.resource": ENDPOINT}
    assert client.get("/notes/", headers=headers).status_code == 401


def test_token_middleware_lets_no_token_past_the_audience(site, settings, reader):
    settings.AUTHENTICATION_BACKENDS = ["oauth2_provider.backends.OAuth2Backend"]
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, "oauth2_provider.middleware.OAuth2TokenMiddleware"]
    site(AUTHENTICATION_CLASSES=[SessionAuthentication, toolkit.OAuth2Authentication])
    assert_invalid(stored_token(reader, "read", resource=[]))
    assert data_of(agent_with(stored_token(reader)).call("notes_get")) == {"user": "reader"}


def test_an_authenticator_that_loads_tokens_itself_lets_none_past_the_audience(site, reader):
    class Direct(BaseAuthentication):
        def authenticate(self, request):
            token = AccessToken.objects.get(token=request.headers["Authorization"].split()[1])
            return token.user, token

    site(AUTHENTICATION_CLASSES=[Direct])
    assert_invalid(stored_token(reader, resource=[]))


def test_other_credentials_work_beside_oauth_and_need_no_scope(reader):
    browser = Client(headers={"X-CSRFToken": "c" * 32})
    browser.cookies["csrftoken"] = "c" * 32
    browser.force_login(reader)
    for agent in (Agent(reader), Agent(client=browser)):
        assert data_of(agent.call("notes_post")) == {"user": "reader"}


def test_with_oauth_off_the_toolkits_tokens_are_ordinary_credentials(site, reader):
    site(OAUTH=False)
    agent = agent_with(stored_token(reader, "read", resource=[]))
    assert data_of(agent.call("notes_post")) == {"user": "reader"}


@pytest.mark.parametrize("revision", [MODERN, LEGACY])
def test_a_write_needs_its_scope_and_is_listed_without_it(reader, revision):
    agent = agent_with(stored_token(reader), revision=revision)
    assert "notes_post" in agent.list_tools()
    assert data_of(agent.call("notes_get")) == {"user": "reader"}
    assert_asks_for(call(agent, "notes_post"), "mcp:read mcp:write")


def test_the_scope_to_write_includes_reading(reader):
    agent = agent_with(stored_token(reader, "mcp:write"))
    assert data_of(agent.call("notes_get")) == data_of(agent.call("notes_post"))
    assert notes.written == ["reader"]


@pytest.mark.parametrize(("scope", "asked"), [("", "mcp:read"), ("write", "write mcp:read")])
def test_without_either_scope_nothing_is_answered(reader, scope, asked):
    agent = agent_with(stored_token(reader, scope))
    assert_asks_for(agent.post("tools/list"), asked)
    assert_asks_for(call(agent, "notes_get"), asked)


def test_the_callers_of_a_large_api_need_the_same_scopes(site, reader):
    site(CATALOG="search")
    agent = agent_with(stored_token(reader))
    assert data_of(agent.call("search_tools", {"query": "notes"}))["tools"]
    assert data_of(agent.call("call_read_tool", {"name": "notes_get"})) == {"user": "reader"}
    assert error_of(agent.call("call_read_tool", {"name": "notes_post"}))["status"] == 400
    assert_asks_for(call(agent, "call_write_tool", {"name": "notes_post"}), "mcp:read mcp:write")
    writer = agent_with(stored_token(reader, "mcp:write"))
    assert data_of(writer.call("call_write_tool", {"name": "notes_post"})) == {"user": "reader"}


def test_read_only_decides_what_a_write_is(site, reader):
    site(notes_at("risky", read_only=False), notes_at("harmless", read_only=True))
    agent = agent_with(stored_token(reader))
    assert_asks_for(call(agent, "risky_get"), "mcp:read mcp:write")
    assert data_of(agent.call("harmless_post"))


def test_scope_is_settled_before_a_stream_or_a_question(site, reader):
    site(notes_at("slow", progress=True), notes_at("grave", confirm=True))
    agent = agent_with(stored_token(reader), capabilities={"elicitation": {"form": {}}})
    assert_asks_for(call(agent, "slow_post", _meta={"progressToken": 1}), "mcp:read mcp:write")
    assert_asks_for(call(agent, "grave_post"), "mcp:read mcp:write")


def test_resources_prompts_and_completions_reach_their_views(site, reader):
    @describe_resource(
        "note://{name}", complete={"name": lambda request, *_: [request.user.username]}
    )
    class Note(notes.Notes):
        def get(self, request, name):
            return super().get(request)

    @describe_prompt("greet")
    class Greeting(notes.Notes):
        def get(self, request):
            return Response(f"Greet {request.user.username}.")

    site(path("note/<name>/", Note.as_view()), path("greeting/", Greeting.as_view()))
    agent = agent_with(stored_token(reader))
    assert "reader" in agent.result("resources/read", {"uri": "note://a"})["contents"][0]["text"]
    assert "reader" in str(agent.result("prompts/get", {"name": "greet"})["messages"])
    asked = {
        "ref": {"type": "ref/resource", "uri": "note://{name}"},
        "argument": {"name": "name", "value": ""},
    }
    assert agent.result("completion/complete", asked)["completion"]["values"] == ["reader"]


def test_a_resource_or_prompt_that_changes_things_is_a_write(site, reader):
    @describe_route(read_only=False)
    @describe_resource("note://next")
    @describe_prompt("next")
    class Next(notes.Notes):
        pass

    site(path("next/", Next.as_view()))
    agent = agent_with(stored_token(reader))
    assert_asks_for(agent.post("resources/read", {"uri": "note://next"}), "mcp:read mcp:write")
    assert_asks_for(agent.post("prompts/get", {"name": "next"}), "mcp:read mcp:write")


def test_scopes_grant_nothing_that_the_user_lacks(site, reader):
    site(notes_at("staff", {"permission_classes": [IsAdminUser]}))
    result = agent_with(stored_token(reader, "mcp:write")).call("staff_post")
    assert error_of(result)["status"] == 403


@pytest.mark.parametrize(
    ("permission", "own_scopes"),
    [
        (toolkit.TokenHasScope, "notes"),
        (toolkit.IsAuthenticatedOrTokenHasScope, "notes"),
        (toolkit.TokenHasReadWriteScope, "notes write"),
        (toolkit.TokenHasResourceScope, "notes:write"),
        (toolkit.TokenMatchesOASRequirements, "all"),
    ],
)
def test_one_challenge_names_the_views_own_scopes_too(site, reader, permission, own_scopes):
    attributes = {
        "permission_classes": [permission],
        "required_scopes": ["notes"],
        "required_alternate_scopes": {"POST": [["notes", "write"], ["all"]]},
    }
    site(notes_at("scoped", attributes))
    needed = f"mcp:read mcp:write {own_scopes}"
    assert_asks_for(call(agent_with(stored_token(reader)), "scoped_post"), needed)
    assert data_of(agent_with(stored_token(reader, needed)).call("scoped_post"))


def test_a_view_that_chooses_its_permissions_judges_its_own_scopes(site, reader):
    attributes = {
        "permission_classes": [toolkit.TokenHasScope],
        "required_scopes": ["notes"],
        "get_permissions": lambda view: [toolkit.TokenHasScope()] * (view.request.method != "GET"),
    }
    site(notes_at("choosy", attributes))
    agent = agent_with(stored_token(reader, "mcp:write"))
    assert data_of(agent.call("choosy_get"))
    assert error_of(agent.call("choosy_post"))["status"] == 403


def test_the_views_own_scopes_are_asked_for_before_a_confirmation(site, reader):
    attributes = {"permission_classes": [toolkit.TokenHasReadWriteScope]}
    site(notes_at("grave", attributes, confirm=True))
    agent = agent_with(stored_token(reader, "mcp:write"), capabilities={"elicitation": {}})
    assert_asks_for(call(agent, "grave_post"), "mcp:write write")


def test_a_call_refused_for_its_scope_is_logged(reader, caplog):
    caplog.set_level("INFO", "django_mcp.calls")
    call(agent_with(stored_token(reader)), "notes_post")
    assert f"tool notes_post user={reader.pk} status=403" in caplog.text

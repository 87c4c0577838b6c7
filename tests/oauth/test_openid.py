"""A project that is an OpenID provider too. The toolkit takes its ID tokens as bearer tokens."""

import pytest
from jwcrypto.jwk import JWK

from tests.oauth.clients import OAuthClient, agent_with, api_statuses
from tests.support.agent import data_of


@pytest.fixture(scope="module")
def private_key():
    return JWK.generate(kty="RSA", size=2048).export_to_pem(True, None).decode()


@pytest.fixture(autouse=True)
def _openid(site, private_key):
    scopes = {"openid": "Know who you are"}
    site(provider={"OIDC_ENABLED": True, "OIDC_RSA_PRIVATE_KEY": private_key, "SCOPES": scopes})


def test_the_projects_own_sign_in_is_as_it_was(reader):
    tokens = OAuthClient.provision(reader, algorithm="RS256").tokens(scope="openid", resource=None)
    for kind in ("access_token", "id_token"):
        assert api_statuses(tokens[kind]) == [200, 200, 200]
        assert agent_with(tokens[kind]).post("tools/list").status_code == 401


def test_the_id_token_of_an_mcp_grant_opens_nothing(reader):
    tokens = OAuthClient.provision(reader, algorithm="RS256").tokens(scope="openid mcp:read")
    assert data_of(agent_with(tokens["access_token"]).call("notes_get"))
    assert api_statuses(tokens["id_token"]) == [401, 403, 403]
    assert agent_with(tokens["id_token"]).post("tools/list").status_code == 401


def test_the_hybrid_flow_is_bound_to_the_endpoint_too(reader):
    client = OAuthClient.provision(reader, "openid-hybrid", algorithm="RS256")
    answer = client.authorize(
        response_type="code id_token token", scope="openid mcp:read", resource=None, nonce="n"
    )
    exchanged = client.exchange(answer["code"])
    for token in (answer["access_token"], answer["id_token"], exchanged["access_token"]):
        assert api_statuses(token) == [401, 403, 403]


def test_a_self_registered_client_may_ask_for_openid_and_goes_without(assistant):
    tokens = assistant.tokens(scope="openid mcp:read")
    assert (tokens["scope"], tokens.get("id_token")) == ("mcp:read", None)

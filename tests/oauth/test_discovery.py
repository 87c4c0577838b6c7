"""The way from a 401 to the sign-in page, at each address that clients try."""

from types import ModuleType

import pytest
from django.http import HttpResponse
from django.test import Client
from django.urls import include, path, re_path, set_script_prefix

from django_mcp import MCPView, Server
from tests.oauth.clients import agent_with, challenge_of, stored_token
from tests.support.agent import Agent, data_of

pytestmark = pytest.mark.usefixtures("site")
RESOURCE = "/.well-known/oauth-protected-resource"
SERVER = "/.well-known/oauth-authorization-server"
OPENID = "/.well-known/openid-configuration"


@pytest.mark.parametrize("url", ["/mcp", "/mcp/"])
def test_the_challenge_leads_to_the_resource_as_the_client_spelt_it(client, url):
    address = challenge_of(Agent(url=url).post("tools/list"))["resource_metadata"]
    assert address == f"http://testserver{RESOURCE}{url}"
    assert client.get(address).json() == {
        "resource": f"http://testserver{url}",
        "resource_name": "Lending library",
        "authorization_servers": ["http://testserver"],
        "scopes_supported": ["mcp:read", "mcp:write"],
        "bearer_methods_supported": ["header"],
    }


def test_the_root_describes_the_main_endpoint(site, client):
    site(path("staff/", MCPView.as_view(server=Server(name="Staff", read_only=True))))
    assert client.get(RESOURCE).json()["resource"] == "http://testserver/mcp"
    staff = client.get(f"{RESOURCE}/staff").json()
    assert (staff["resource_name"], staff["scopes_supported"]) == ("Staff", ["mcp:read"])


@pytest.mark.parametrize("address", [SERVER, f"{SERVER}/mcp", f"{SERVER}/mcp/", OPENID])
def test_the_server_metadata_has_what_clients_insist_on(client, address):
    expected = {
        "issuer": "http://testserver",
        "authorization_endpoint": "http://testserver/o/authorize/",
        "token_endpoint": "http://testserver/o/token/",
        "registration_endpoint": "http://testserver/o/register/",
        "revocation_endpoint": "http://testserver/o/revoke_token/",
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "client_id_metadata_document_supported": True,
        "authorization_response_iss_parameter_supported": True,
    }
    document = client.get(address).json()
    assert {key: document[key] for key in expected} == expected
    assert "none" in document["token_endpoint_auth_methods_supported"]


@pytest.mark.parametrize("address", [RESOURCE, SERVER])
def test_the_documents_are_public(settings, client, address):
    middleware = "django.contrib.auth.middleware.LoginRequiredMiddleware"
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, middleware]
    for response in (client.get(address), client.options(address)):
        assert (response.status_code, response["Access-Control-Allow-Origin"]) == (200, "*")


@pytest.mark.parametrize("address", [f"{RESOURCE}/notes/", f"{RESOURCE}/mcp/x", f"{SERVER}/x"])
def test_only_an_endpoint_is_described(client, address):
    assert client.get(address).status_code == 404


def test_an_address_within_an_address_is_not_followed(client):
    assert client.get(f"{RESOURCE * 100}/mcp").status_code == 404


def test_mounted_under_a_prefix_the_documents_are_still_found(settings, client):
    settings.ROOT_URLCONF = urlconf = ModuleType("urls")
    ours = [path("mcp/", MCPView.as_view()), path("", include("django_mcp.contrib.oauth.urls"))]
    urlconf.urlpatterns = [re_path("^api/", include(ours))]
    address = challenge_of(Agent(url="/api/mcp/").post("tools/list"))["resource_metadata"]
    assert client.get(address).json()["authorization_servers"] == ["http://testserver/api"]
    assert client.get(f"/api{OPENID}").json()["issuer"] == "http://testserver/api"


def test_with_oauth_off_nothing_is_published(site, client):
    site(OAUTH=False)
    assert [client.get(url).status_code for url in (RESOURCE, SERVER, OPENID)] == [404] * 3


def test_the_projects_own_documents_stay_its_own(site, client):
    def own(request, **kwargs):
        return HttpResponse("own")

    site(
        path("", include("django_mcp.contrib.oauth.urls")),
        re_path(r"^\.well-known/openid-configuration/?$", own),
        path(RESOURCE[1:] + "/<path:rest>", own),
    )
    assert client.get(OPENID).text == client.get(f"{RESOURCE}/notes/").text == "own"
    assert client.get(f"{RESOURCE}/mcp").json()["resource"] == "http://testserver/mcp"


def test_a_fixed_issuer_is_found_under_its_path(site, assistant, client):
    site(provider={"OIDC_ISS_ENDPOINT": "http://testserver/o"})
    assert client.get(RESOURCE).json()["authorization_servers"] == ["http://testserver/o"]
    assert client.get(f"{SERVER}/o").json()["issuer"] == assistant.authorize()["iss"]


def test_behind_a_proxy_every_url_is_the_public_one(settings, assistant):
    settings.ALLOWED_HOSTS = ["api.example"]
    settings.USE_X_FORWARDED_HOST = True
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    forwarded = {"HTTP_X_FORWARDED_HOST": "api.example:443", "HTTP_X_FORWARDED_PROTO": "https"}
    proxy = assistant.http = Client(**forwarded)
    assistant.browser.defaults.update(forwarded)

    address = challenge_of(Agent(client=proxy).post("tools/list"))["resource_metadata"]
    assert address == f"https://api.example{RESOURCE}/mcp/"
    document = proxy.get(f"{RESOURCE}/mcp/").json()
    assert document["resource"] == "https://api.example/mcp/"
    assert document["authorization_servers"] == [proxy.get(SERVER).json()["issuer"]]
    token = assistant.token(resource=document["resource"])
    assert data_of(agent_with(token, client=proxy).call("notes_get")) == {"user": "reader"}


def test_a_script_prefix_is_part_of_the_resource_and_the_issuer(reader, request):
    # A real handler does this, and the test client's does not.
    set_script_prefix("/app/")
    request.addfinalizer(lambda: set_script_prefix("/"))
    client = Client(SCRIPT_NAME="/app")

    address = challenge_of(Agent(client=client).post("tools/list"))["resource_metadata"]
    assert address == f"http://testserver/app{RESOURCE}/app/mcp/"
    assert client.get(f"{RESOURCE}/app/mcp/").json()["resource"] == "http://testserver/app/mcp/"
    assert client.get(RESOURCE).json()["resource"] == "http://testserver/app/mcp"
    assert client.get(f"{SERVER}/app").json()["issuer"] == "http://testserver/app"
    for resource, status in (("http://testserver/app/mcp", 200), ("http://testserver/mcp", 401)):
        agent = agent_with(stored_token(reader, resource=[resource]), client=client)
        assert agent.post("tools/list").status_code == status


def test_a_path_stays_a_path_in_the_challenge_and_the_audience(site, assistant, client):
    site(path("<tenant>/tools/", MCPView.as_view()))
    url = "/caf%C3%A9%22%20x/tools/"
    address = challenge_of(Agent(url=url).post("tools/list"))["resource_metadata"]
    assert address == f"http://testserver{RESOURCE}{url}"
    token = assistant.token(resource=client.get(address).json()["resource"])
    assert data_of(agent_with(token, url=url).call("notes_get"))

"""System checks name each missing piece, and OAuth costs nothing where it is off."""

import subprocess
import sys
from types import ModuleType

import pytest
from django.core.checks import run_checks
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.urls import include, path
from oauth2_provider.urls import base_urlpatterns, dcr_urlpatterns
from rest_framework.authentication import BasicAuthentication, TokenAuthentication

from django_mcp import MCPView
from tests.oauth import notes
from tests.support.agent import Agent
from tests.support.processes import ROOT

pytestmark = pytest.mark.usefixtures("site")
DISCOVERY = path("", include("django_mcp.contrib.oauth.urls"))


def findings():
    messages = run_checks(tags=["urls"])
    return {m.id[-4:]: f"{m.msg} {m.hint}" for m in messages if m.id.startswith("django_mcp.")}


@pytest.fixture
def only(settings):
    """Serve nothing but the endpoint and these patterns."""

    def only(*patterns):
        settings.ROOT_URLCONF = urlconf = ModuleType("urls")
        urlconf.urlpatterns = [path("mcp/", MCPView.as_view()), *patterns]
        settings.LOGIN_URL = "https://accounts.example/login/"

    return only


def test_a_complete_set_up_passes():
    assert findings() == {}


@pytest.mark.parametrize(
    ("oauth", "words"),
    [
        ({"AUTHORISATION_SERVERS": ["https://id.example"]}, "AUTHORISATION_SERVERS"),
        ({"AUTHORIZATION_SERVERS": "https://id.example"}, "Expected `array`"),
        ({"AUTHORIZATION_SERVERS": ["id.example"]}, "AUTHORIZATION_SERVERS[0]"),
        ({"AUTHORIZATION_SERVERS": []}, "length >= 1"),
        ({"INITIAL_SCOPES": ['a"b']}, "INITIAL_SCOPES[0]"),
        ({"READ_SCOPE": "look"}, "READ_SCOPE needs AUTHORIZATION_SERVERS"),
        ({"AUTHENTICATION_CLASS": "tests.Missing"}, "Missing"),
    ],
)
def test_a_bad_option_is_named(site, oauth, words):
    site(OAUTH=oauth)
    assert words in findings()["E101"]


def test_the_toolkit_must_be_installed(settings):
    settings.INSTALLED_APPS = [app for app in settings.INSTALLED_APPS if app != "oauth2_provider"]
    assert "INSTALLED_APPS" in findings()["E102"]


@pytest.mark.parametrize(
    "provider",
    [
        {"OAUTH2_VALIDATOR_CLASS": "oauth2_provider.oauth2_validators.OAuth2Validator"},
        {"OAUTH2_BACKEND_CLASS": "oauth2_provider.oauth2_backends.OAuthLibCore"},
    ],
)
def test_without_our_classes_the_endpoint_serves_nobody(site, reader, provider):
    site(provider=provider)
    assert "must inherit from django_mcp.contrib.oauth.toolkit." in findings()["E103"]
    with pytest.raises(ImproperlyConfigured, match="provider_settings"):
        Agent(reader).post("tools/list")


def test_the_authenticator_must_be_listed(site):
    site(AUTHENTICATION_CLASSES=["rest_framework.authentication.TokenAuthentication"])
    assert "OAuth2Authentication" in findings()["E104"]


@pytest.mark.parametrize(
    ("attributes", "found"),
    [
        ({"authentication_classes": [TokenAuthentication]}, {"W104"}),
        ({"authentication_classes": [TokenAuthentication], "permission_classes": []}, set()),
        ({"authentication_classes": [BasicAuthentication]}, {"W003"}),
    ],
)
def test_a_view_that_needs_a_user_must_take_the_tokens(site, attributes, found):
    site(notes.notes_at("own", attributes))
    assert findings().keys() == found


def test_the_table_of_routes_ends_with_the_same_findings(settings, capsys):
    settings.LOGIN_URL = "/nowhere/"
    call_command("mcp_manifest", "--routes")
    assert "django_mcp.W102" in capsys.readouterr().out


def test_both_sets_of_urls_must_be_mounted(only):
    only()
    assert findings().keys() == {"E105", "E107"}


def test_the_toolkits_management_pages_are_not_needed(only):
    only(DISCOVERY, path("o/", include((base_urlpatterns + dcr_urlpatterns, "oauth2_provider"))))
    assert findings() == {}


def test_the_metadata_belongs_at_the_root(only):
    only(path("api/", include([DISCOVERY])), path("o/", include("oauth2_provider.urls")))
    assert findings().keys() == {"W101"}


def test_the_toolkits_urls_at_the_root_must_come_second(only):
    only(path("", include("oauth2_provider.urls")), DISCOVERY)
    assert findings().keys() == {"E106"}
    only(DISCOVERY, path("", include("oauth2_provider.urls")))
    assert findings() == {}


def test_every_scope_must_exist(site):
    site(OAUTH={"INITIAL_SCOPES": ["mcp:read", "books"]})
    assert "'books'" in findings()["E108"]


def test_there_must_be_a_login_page(settings):
    settings.LOGIN_URL = "/nowhere/"
    assert findings().keys() == {"W102"}


def test_the_consent_page_must_be_found_and_be_ours(settings):
    settings.INSTALLED_APPS = sorted(settings.INSTALLED_APPS, key="django_mcp".__eq__)
    assert findings().keys() == {"W103"}
    settings.TEMPLATES = []
    assert findings().keys() == {"E109"}


@pytest.mark.parametrize("oauth", [False, {"AUTHORIZATION_SERVERS": ["https://id.example"]}])
def test_the_toolkit_is_not_imported_unless_it_is_the_provider(oauth):
    program = f"""
import sys
from django_mcp.contrib.oauth import provider_settings
provider_settings()
assert "django.conf" not in sys.modules

import django
from django.conf import settings
from testproject import settings as project
names = {{name: value for name, value in vars(project).items() if name.isupper()}}
settings.configure(**names, DJANGO_MCP={{"OAUTH": {oauth!r}}})
django.setup()

from django.core.management import call_command
from django.test import Client
call_command("check")
client = Client(HTTP_HOST="localhost")
assert client.post("/mcp/").status_code == 401
assert client.get("/.well-known/oauth-protected-resource").status_code == {200 if oauth else 404}
assert client.get("/.well-known/oauth-authorization-server").status_code == 404
assert not {{"oauth2_provider", "oauthlib"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)

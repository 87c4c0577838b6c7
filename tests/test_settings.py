"""Values of `DJANGO_MCP` that could never work."""

import pytest
from django.core.exceptions import ImproperlyConfigured
from rest_framework.authentication import TokenAuthentication
from rest_framework.permissions import IsAdminUser, IsAuthenticated

from django_mcp import Server


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("AUTHENTICATION_CLASSES", [IsAdminUser], "IsAdminUser has no authenticate()"),
        ("PERMISSION_CLASSES", [TokenAuthentication], "has no has_permission()"),
        ("PERMISSION_CLASSES", IsAdminUser, "a list of classes"),
        ("THROTTLE_CLASSES", [IsAdminUser], "has no allow_request()"),
        ("ALLOWED_ORIGINS", ["app.example.com"], "'app.example.com' is not an origin"),
        ("ALLOWED_ORIGINS", ["*"], "'*' is not an origin"),
        ("ALLOWED_ORIGINS", ["https://example.com/app"], "is not an origin"),
        ("EXCLUDE", "/api/*", "a list of globs"),
        ("HEADERS", lambda: None, "takes the call's context"),
        ("MAX_RESULT_BYTES", 499, ">= 500"),
    ],
)
def test_the_error_names_the_key_and_the_cause(settings, key, value, words):
    settings.DJANGO_MCP = {key: value}

    with pytest.raises(ImproperlyConfigured, match=key) as caught:
        Server().list_tools()

    assert words in str(caught.value)


def test_the_mistake_of_one_server_is_not_blamed_on_the_setting():
    with pytest.raises(ImproperlyConfigured, match=r"Server\(read_only=\.\.\.\)"):
        Server(read_only="yes").list_tools()


def test_joined_permissions_and_every_form_of_origin_are_taken():
    origins = ("http://[::1]:6274", "https://*.example.com", "vscode-webview://a1", "http://a.b/")
    joined = IsAdminUser | IsAuthenticated

    options = Server(allowed_origins=origins, permission_classes=[joined]).options

    assert (options.allowed_origins, options.permission_classes) == (origins, (joined,))

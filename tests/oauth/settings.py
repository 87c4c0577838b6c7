"""The test project, set up as docs/oauth.md says."""

from django_mcp.contrib.oauth import provider_settings
from tests.settings import *  # noqa: F403
from tests.settings import REST_FRAMEWORK

ROOT_URLCONF = "tests.oauth.urls"
LOGIN_URL = "login"
REST_FRAMEWORK = {
    **REST_FRAMEWORK,
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "oauth2_provider.contrib.rest_framework.OAuth2Authentication",
        *REST_FRAMEWORK["DEFAULT_AUTHENTICATION_CLASSES"],
    ],
}
OAUTH2_PROVIDER = provider_settings()
DJANGO_MCP = {"OAUTH": True}

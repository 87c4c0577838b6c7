from benchmarks.shop.settings import *  # noqa: F403
from benchmarks.shop.settings import DJANGO_MCP, INSTALLED_APPS, REST_FRAMEWORK
from django_mcp.contrib.oauth import provider_settings

INSTALLED_APPS = [*INSTALLED_APPS, "oauth2_provider"]
REST_FRAMEWORK = {
    **REST_FRAMEWORK,
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "oauth2_provider.contrib.rest_framework.OAuth2Authentication"
    ],
}
OAUTH2_PROVIDER = provider_settings()
DJANGO_MCP = {**DJANGO_MCP, "OAUTH": True}

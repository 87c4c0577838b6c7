import os

from tests.settings import *  # noqa: F403
from tests.settings import DATABASES, INSTALLED_APPS, MIDDLEWARE

print("printed by the settings")

ROOT_URLCONF = "tests.transports.site.urls"
INSTALLED_APPS = [*INSTALLED_APPS, "tests.transports.site"]
DJANGO_MCP = {"MAX_REQUEST_BYTES": 10_000}

if os.environ.get("WITH_TENANTS"):
    MIDDLEWARE = [*MIDDLEWARE, "tests.transports.site.tenants.tenant_middleware"]
if os.environ.get("KEEP_CONNECTIONS"):
    DATABASES["default"]["CONN_MAX_AGE"] = None

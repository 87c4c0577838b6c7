from tests.settings import *  # noqa: F403
from tests.settings import INSTALLED_APPS, REST_FRAMEWORK, TASKS_APP

INSTALLED_APPS = [*INSTALLED_APPS, TASKS_APP]
ROOT_URLCONF = "tests.conformance.site.urls"

# The suite has no way to send credentials.
OPEN = ["rest_framework.permissions.AllowAny"]
REST_FRAMEWORK = {**REST_FRAMEWORK, "DEFAULT_PERMISSION_CLASSES": OPEN}
DJANGO_MCP = {"PERMISSION_CLASSES": OPEN, "BUS": "memory", "MAX_WSGI_LISTENERS": 6}

LOGGING = {
    "version": 1,
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "ERROR"}},
    # The suite sends a foreign Host on purpose.
    "loggers": {"django.security.DisallowedHost": {"level": "CRITICAL"}},
    "root": {"handlers": ["stderr"]},
}

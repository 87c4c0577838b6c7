import json
import os

from tests.settings import *  # noqa: F403
from tests.settings import MIDDLEWARE

ROOT_URLCONF = "tests.beyond_tools.site.urls"
MIDDLEWARE = ["django.middleware.gzip.GZipMiddleware", *MIDDLEWARE]
DJANGO_MCP = json.loads(os.environ.get("TEST_MCP", "{}"))

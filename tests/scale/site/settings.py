import os

from tests.scale.manual import block
from tests.settings import *  # noqa: F403
from tests.settings import MIDDLEWARE

ROOT_URLCONF = "tests.scale.site.urls"
MIDDLEWARE = [
    "tests.scale.site.middleware.name_the_server",
    "tests.scale.site.middleware.stall_after_headers",
    *MIDDLEWARE,
]

exec(block("python", {":6379": f":{os.environ['TEST_REDIS_PORT']}"}))

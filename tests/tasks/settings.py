from tests.settings import *  # noqa: F403
from tests.settings import DATABASES

ROOT_URLCONF = "tests.tasks.urls"
DATABASES["default"]["ATOMIC_REQUESTS"] = True

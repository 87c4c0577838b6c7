from tests.settings import *  # noqa: F403
from tests.settings import DATABASES, INSTALLED_APPS, TASKS_APP

INSTALLED_APPS = [*INSTALLED_APPS, TASKS_APP]
ROOT_URLCONF = "tests.tasks.urls"
DATABASES["default"]["ATOMIC_REQUESTS"] = True

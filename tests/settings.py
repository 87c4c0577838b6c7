"""The test project's settings, with what the tests need besides.

With TEST_POSTGRES_PORT set, both databases are on that PostgreSQL server, and the default one has
ATOMIC_REQUESTS.
"""

import os

from testproject.settings import *  # noqa: F403
from testproject.settings import ALLOWED_HOSTS, DATABASE_PATH, DATABASES, INSTALLED_APPS

DEBUG = False
ALLOWED_HOSTS = [*ALLOWED_HOSTS, "testserver"]
# It adds two tools to every list, so only the tests that are about it install it.
TASKS_APP = "django_mcp.contrib.tasks"
INSTALLED_APPS = [app for app in INSTALLED_APPS if app != TASKS_APP]
INSTALLED_APPS += ["oauth2_provider", "tests.oddities"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

POSTGRES_PORT = os.environ.get("TEST_POSTGRES_PORT")


def database(name):
    if POSTGRES_PORT:
        return {
            "ENGINE": "django.db.backends.postgresql",
            "HOST": "127.0.0.1",
            "PORT": POSTGRES_PORT,
            "USER": "postgres",
            "NAME": name,
        }
    return {
        **SQLITE,
        "NAME": DATABASE_PATH.with_stem(name),
        "OPTIONS": {**SQLITE["OPTIONS"], "init_command": "PRAGMA synchronous = OFF"},
    }


SQLITE = DATABASES["default"]
DATABASES = {
    "default": database(DATABASE_PATH.stem) | {"ATOMIC_REQUESTS": bool(POSTGRES_PORT)},
    "other": database(f"{DATABASE_PATH.stem}_other"),
}


class NoMigrations(dict):
    """Make every table straight from its model.

    That is quicker, and lets tests.oddities, which has no migrations, refer to other apps' models.
    """

    def __contains__(self, app_label):
        return True

    def __missing__(self, app_label):
        return None


MIGRATION_MODULES = NoMigrations()

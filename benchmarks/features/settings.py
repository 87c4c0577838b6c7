from benchmarks.shop.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.features.urls"
DJANGO_MCP = {"EXPOSE": "all", "CATALOG": "full"}
LOGGING = {"version": 1, "loggers": {"django.request": {"level": "ERROR"}}}

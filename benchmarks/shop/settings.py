"""startproject's middleware, token authentication and SQLite, with one bridge or none."""

import os

BRIDGE = os.environ["BENCH_BRIDGE"]
OPERATIONS = int(os.environ["BENCH_OPERATIONS"])

SECRET_KEY = "django-insecure-for-benchmarks-only"
ALLOWED_HOSTS = ["localhost"]
ROOT_URLCONF = "benchmarks.shop.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": os.environ["BENCH_DATABASE"]}
}
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "rest_framework",
    "rest_framework.authtoken",
    "benchmarks.shop",
    *{
        "none": [],
        "django-mcp-routes": ["drf_spectacular", "django_mcp"],
        "fastmcp": ["drf_spectacular"],
        "django-rest-framework-mcp": ["djangorestframework_mcp"],
        "frisian-mcp": ["frisian_mcp"],
    }[BRIDGE],
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
}
if "drf_spectacular" in INSTALLED_APPS:
    REST_FRAMEWORK["DEFAULT_SCHEMA_CLASS"] = "drf_spectacular.openapi.AutoSchema"

SPECTACULAR_SETTINGS = {"SCHEMA_PATH_PREFIX": "/api"}

# Like the peers: every route is a tool, every tool is listed and no result is cut.
DJANGO_MCP = {"EXPOSE": "all", "CATALOG": "full", "MAX_RESULT_BYTES": None}
FRISIAN_MCP_AUTHENTICATION_CLASSES = REST_FRAMEWORK["DEFAULT_AUTHENTICATION_CLASSES"]
FRISIAN_MCP_PERMISSION_CLASSES = REST_FRAMEWORK["DEFAULT_PERMISSION_CLASSES"]
FRISIAN_MCP_TOKEN_TIER_MAP = {"superuser": "admin"}

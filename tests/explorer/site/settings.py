import os

from tests.settings import *  # noqa: F403
from tests.settings import INSTALLED_APPS, MIDDLEWARE

ROOT_URLCONF = "tests.explorer.site.urls"
CSRF_COOKIE_HTTPONLY = True

if os.environ.get("UNUSUAL_PROJECT"):
    LOGIN_URL = "login"
    CSRF_USE_SESSIONS = True
    CSRF_HEADER_NAME = "HTTP_X_XSRF_TOKEN"
    STATIC_URL = None
    INSTALLED_APPS = [app for app in INSTALLED_APPS if not app.endswith("staticfiles")]
    MIDDLEWARE = [*MIDDLEWARE, "django.contrib.auth.middleware.LoginRequiredMiddleware"]

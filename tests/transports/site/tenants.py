"""Middleware that activates a language, a time zone and a URLconf, and never cleans up."""

from django.urls import get_urlconf, path
from django.utils import timezone, translation

from tests.transports.site.urls import me


class TenantURLs:
    urlpatterns = [path("me/", me)]


def thread_state():
    return [translation.get_language(), timezone.get_current_timezone_name(), str(get_urlconf())]


def tenant_middleware(get_response):
    def middleware(request):
        if request.path == "/me/" and "X-Zone" in request.headers:
            translation.activate(request.headers["X-Language"])
            timezone.activate(request.headers["X-Zone"])
            request.urlconf = TenantURLs
        response = get_response(request)
        response["X-Thread-State"] = " ".join(thread_state())
        return response

    return middleware

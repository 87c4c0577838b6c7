from django.conf import settings
from django.urls import include, path, re_path
from rest_framework.routers import SimpleRouter

from benchmarks.shop.views import make_viewset

ENDPOINTS = {
    "django-mcp-routes": ("", "django_mcp.urls"),
    "django-rest-framework-mcp": ("^mcp/", "djangorestframework_mcp.urls"),
    "frisian-mcp": ("^mcp/?", "frisian_mcp.urls"),
}

router = SimpleRouter()
for number in range(settings.OPERATIONS // 6):
    noun = f"goods{number}" if number else "products"
    viewset = make_viewset(noun)
    if settings.BRIDGE == "django-rest-framework-mcp":
        from djangorestframework_mcp.decorators import mcp_viewset

        viewset = mcp_viewset(basename=noun)(viewset)
    router.register(noun, viewset, basename=noun)

urlpatterns = [path("api/", include(router.urls))]
if settings.BRIDGE in ENDPOINTS:
    prefix, module = ENDPOINTS[settings.BRIDGE]
    urlpatterns.insert(0, re_path(prefix, include(module)))

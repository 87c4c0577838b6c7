from django.conf import settings
from django.conf.urls.static import static
from django.contrib import admin
from django.contrib.auth.views import LoginView
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

urlpatterns = [
    path("admin/", admin.site.urls),
    path("accounts/login/", LoginView.as_view(), name="login"),
    path("api/", include("testproject.library.urls")),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("", include("django_mcp.urls")),
    *static(settings.MEDIA_URL, document_root=settings.MEDIA_ROOT),
]

from django.urls import include, path

from testproject import urls

urlpatterns = [*urls.urlpatterns, path("o/", include("oauth2_provider.urls"))]

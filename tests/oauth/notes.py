"""A small API that takes the toolkit's tokens."""

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from oauth2_provider.contrib.rest_framework import OAuth2Authentication
from oauth2_provider.views import ClientProtectedResourceView, ProtectedResourceView
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.permissions import IsAuthenticated
from rest_framework.response import Response
from rest_framework.views import APIView

from django_mcp import describe_route, get_context

AUTHENTICATORS = [OAuth2Authentication, TokenAuthentication, SessionAuthentication]
written = []


class Notes(APIView):
    authentication_classes = AUTHENTICATORS
    permission_classes = [IsAuthenticated]

    def get(self, request):
        get_context(request).progress(1)
        return Response({"user": request.user.username})

    @extend_schema(request=None)
    def post(self, request):
        written.append(request.user.username)
        return self.get(request)


def notes_at(name, attributes=None, **marks):
    """Serve Notes at /<name>/, as the tools <name>_get and <name>_post."""
    view = describe_route(prefix=name, **marks)(type(name, (Notes,), attributes or {}))
    return path(f"{name}/", view.as_view())


class AnyToken(ProtectedResourceView):
    def get(self, request):
        return HttpResponse()


class AnyClient(ClientProtectedResourceView):
    def get(self, request):
        return HttpResponse()


urlpatterns = [
    notes_at("notes"),
    path("any-token/", AnyToken.as_view()),
    path("mcp/beneath/", AnyToken.as_view()),
    path("any-client/", AnyClient.as_view()),
]

from django.urls import path
from rest_framework.authentication import TokenAuthentication

from django_mcp import MCPView, Server
from testproject.urls import urlpatterns as library
from tests.explorer.site import views

tokens_only = Server(name="Tokens only", authentication_classes=[TokenAuthentication])
large = Server(name="Large", expose="all", exclude=["/many/*/hidden/"])

urlpatterns = [
    *library,
    path("tokens/mcp/", MCPView.as_view(server=tokens_only)),
    path("large/mcp/", MCPView.as_view(server=large)),
    path("order/", views.order),
    path("whoami/", views.whoami),
    path("for-tokens/", views.for_tokens),
    path("hostile/", views.hostile),
    path("launch/", views.launch),
    path("interview/", views.interview),
    path("count/", views.count),
    path("picture/", views.picture),
    path("notes/<str:name>/", views.note),
    path("greeting/", views.greeting),
    *(path(f"many/{number}/", views.plain) for number in range(400)),
    *(path(f"many/{number}/hidden/", views.plain) for number in range(400)),
]

"""Throwaway views that say what reached them, and the tools that they become."""

from rest_framework import viewsets
from rest_framework.permissions import AllowAny
from rest_framework.response import Response
from rest_framework.routers import DefaultRouter
from rest_framework.views import APIView

from django_mcp.server import default_server
from scripts.sweeping.portability import faults_of
from tests.support.agent import data_of


def echo(view, request, *args, **kwargs):
    return Response(
        {
            "action": getattr(view, "action", request.method.lower()),
            "path": request.path,
            "args": args,
            "kwargs": {name: str(value) for name, value in kwargs.items()},
            "query": request.query_params.dict(),
            "data": request.data,
            "version": request.version,
        }
    )


def handler(doc=None):
    """Make a new handler, for a decorator to mark without marking any other view's."""

    def handle(self, request, *args, **kwargs):
        return echo(self, request, *args, **kwargs)

    handle.__doc__ = doc
    return handle


class Open:
    authentication_classes = []
    permission_classes = [AllowAny]


def view_class(base=APIView, **attributes):
    """Make a view that anyone may call. It answers GET, unless it is given handlers."""
    if not {"get", "post", "put", "patch", "delete"} & attributes.keys():
        attributes["get"] = handler()
    return type("View", (Open, base), attributes)


def view(**attributes):
    return view_class(**attributes).as_view()


def viewset(**attributes):
    """Make a viewset with list, create, retrieve and destroy."""
    standard = {name: handler() for name in ("list", "create", "retrieve", "destroy")}
    return type("ViewSet", (Open, viewsets.ViewSet), standard | attributes)


def routed(viewset, prefix="notes"):
    router = DefaultRouter()
    router.register(prefix, viewset, basename=prefix)
    return router.urls


def tools():
    """Return the definitions by name, having checked that every one is portable."""
    definitions = default_server().manifest()["tools"]
    assert [fault for definition in definitions for fault in faults_of(definition)] == []
    return {definition["name"]: definition for definition in definitions}


def inputs(name):
    """Return the schema of each of a tool's arguments, but for _fields and _offset."""
    properties = tools()[name]["inputSchema"]["properties"]
    return {key: schema for key, schema in properties.items() if not key.startswith("_")}


def reasons():
    """Return why each route that is no tool is none. Of routes alike, the last is given."""
    return {str(route): why for route, why in default_server().catalog().reasons.items()}


def call(name, arguments=None, caller=None):
    return data_of(default_server().call_tool(name, arguments, caller))

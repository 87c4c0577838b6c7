import io
import time

from django.http import HttpResponse
from PIL import Image
from rest_framework import serializers
from rest_framework.authentication import TokenAuthentication
from rest_framework.decorators import api_view, authentication_classes
from rest_framework.response import Response

from django_mcp import describe_prompt, describe_resource, describe_route, get_context
from tests.support.processes import PATIENCE

MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script><b id="injected">'


class Address(serializers.Serializer):
    city = serializers.CharField()
    floor = serializers.IntegerField(required=False)


class Order(serializers.Serializer):
    note = serializers.CharField(required=False, allow_blank=True, help_text="For the `driver`.")
    reference = serializers.IntegerField(help_text="The number on the receipt.")
    weight = serializers.FloatField(required=False)
    size = serializers.ChoiceField(["small", "large"], required=False)
    gift = serializers.BooleanField(default=True)
    due = serializers.DateField(required=False, allow_null=True)
    tags = serializers.ListField(child=serializers.CharField(), required=False)
    address = Address(required=False, allow_null=True)
    stops = Address(many=True, required=False)
    extra = serializers.JSONField(required=False)


class Hostile(serializers.Serializer):
    pick = serializers.ChoiceField([MARKUP], help_text=MARKUP)


class Guest(serializers.Serializer):
    name = serializers.CharField(label=MARKUP)
    seats = serializers.IntegerField(default=2)


class Patience(serializers.Serializer):
    wait = serializers.BooleanField(required=False)


class Greeting(serializers.Serializer):
    tone = serializers.ChoiceField(["warm", "curt"])


EITHER = {
    "type": "object",
    "properties": {
        "size": {"anyOf": [{"type": "integer"}, {"type": "string"}]},
        "region": {"type": "string", "x-mcp-header": "Region"},
    },
}


@describe_route(name="order", body=Order)
@api_view(["POST"])
def order(request):
    """Place an order, and get back exactly what was sent."""
    return Response(request.data)


@describe_route(name="whoami", body=EITHER, read_only=True)
@api_view(["POST"])
def whoami(request):
    return Response({"user": request.user.username, **request.data})


@describe_route(name="for_tokens")
@api_view(["GET"])
@authentication_classes([TokenAuthentication])
def for_tokens(request):
    return Response({})


@describe_route(name="hostile", title=MARKUP, description=MARKUP, body=Hostile)
@api_view(["POST"])
def hostile(request):
    return Response({MARKUP: MARKUP})


@describe_route(name="launch", confirm=True)
@api_view(["POST"])
def launch(request):
    return Response({"launched": True})


@describe_route(name="interview")
@api_view(["GET"])
def interview(request):
    return Response(get_context(request).elicit(MARKUP, Guest))


@describe_route(name="count", progress=True, query=Patience)
@api_view(["GET"])
def count(request):
    context, deadline = get_context(request), time.monotonic() + PATIENCE
    context.progress(1, 2, "Half way")
    while "wait" in request.query_params and not context.cancelled and time.monotonic() < deadline:
        time.sleep(0.05)
    return Response({"counted": 2})


@describe_route(name="picture")
@api_view(["GET"])
def picture(request):
    file = io.BytesIO()
    Image.new("RGB", (40, 30), (200, 30, 60)).save(file, "PNG")
    return HttpResponse(file.getvalue(), content_type="image/png")


@describe_resource("note://{name}{?lang}", name="note")
@api_view(["GET"])
def note(request, name):
    return Response({"name": name, "lang": request.query_params.get("lang")})


@describe_prompt("greet", query=Greeting)
@api_view(["GET"])
def greeting(request):
    return Response(f"Say hello in a {request.query_params['tone']} way.")


@api_view(["GET"])
def plain(request):
    """Each has a hidden twin."""
    return Response({})

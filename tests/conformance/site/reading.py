from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.response import Response

from django_mcp import blocks, describe_prompt, describe_resource
from tests.conformance.site import media


class TwoArguments(serializers.Serializer):
    arg1 = serializers.CharField(help_text="The first argument.")
    arg2 = serializers.CharField(help_text="The second argument.")


class Address(serializers.Serializer):
    resourceUri = serializers.CharField(help_text="The resource to embed.")  # noqa: N815


@describe_resource("test://static-text", mime_type="text/plain")
@api_view(["GET"])
def static_text(request):
    """Some text."""
    return Response("This is the content of the static text resource.")


@describe_resource("test://static-binary", mime_type="image/png")
@api_view(["GET"])
def static_binary(request):
    """A picture."""
    return HttpResponse(media.png(), content_type="image/png")


@describe_resource("test://template/{id}/data", mime_type="application/json")
@api_view(["GET"])
def template(request):
    """The data of one item."""
    return Response({"id": request.query_params["id"]})


@describe_prompt("test_simple_prompt")
@api_view(["GET"])
def simple_prompt(request):
    """One message."""
    return Response("This is a simple prompt for testing.")


@describe_prompt(
    "test_prompt_with_arguments", query=TwoArguments, complete={"arg1": ["paris", "park", "test"]}
)
@api_view(["GET"])
def prompt_with_arguments(request):
    """A message that holds both arguments."""
    given = request.query_params
    return Response(f"Prompt with arguments: arg1='{given['arg1']}', arg2='{given['arg2']}'")


@describe_prompt("test_prompt_with_embedded_resource", query=Address)
@api_view(["GET"])
def prompt_with_resource(request):
    """A message that embeds a resource."""
    embedded = blocks.resource(request.query_params["resourceUri"], "Embedded.", "text/plain")
    return Response([embedded, "Please read the resource above."])


@describe_prompt("test_prompt_with_image")
@api_view(["GET"])
def prompt_with_image(request):
    """A message with a picture."""
    return Response([blocks.image(media.png(), "image/png"), "Please describe the picture."])

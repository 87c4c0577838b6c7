import time

from django.http import HttpResponse
from rest_framework.decorators import api_view
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from django_mcp import ContentResponse, blocks, describe_route, get_context, notify
from tests.conformance.site import media

CONTACT_SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "$defs": {
        "address": {
            "$anchor": "addressDef",
            "type": "object",
            "properties": {"street": {"type": "string"}, "city": {"type": "string"}},
        }
    },
    "properties": {
        "name": {"type": "string"},
        "address": {"$ref": "#/$defs/address"},
        "contactMethod": {"type": "string", "enum": ["phone", "email"]},
        "phone": {"type": "string"},
        "email": {"type": "string"},
    },
    "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
    "if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]},
    "then": {"required": ["phone"]},
    "else": {"required": ["email"]},
    "additionalProperties": False,
}


@describe_route(name="test_simple_text")
@api_view(["GET"])
def simple_text(request):
    """Return some text."""
    return HttpResponse("This is a simple text response for testing.", content_type="text/plain")


@describe_route(name="test_image_content")
@api_view(["GET"])
def image(request):
    """Return a picture."""
    return HttpResponse(media.png(), content_type="image/png")


@describe_route(name="test_audio_content")
@api_view(["GET"])
def audio(request):
    """Return a sound."""
    return HttpResponse(media.wav(), content_type="audio/wav")


@describe_route(name="test_embedded_resource")
@api_view(["GET"])
def embedded_resource(request):
    """Return an embedded resource."""
    return ContentResponse(blocks.resource("test://embedded-resource", "Embedded.", "text/plain"))


@describe_route(name="test_multiple_content_types")
@api_view(["GET"])
def mixed_content(request):
    """Return text, a picture and a resource."""
    return ContentResponse(
        "Three kinds of content:",
        blocks.image(media.png(), "image/png"),
        blocks.resource("test://mixed-content-resource", '{"value": 123}', "application/json"),
    )


@describe_route(name="test_error_handling")
@api_view(["GET"])
def error(request):
    """Fail."""
    raise ValidationError("This tool always fails.")


@describe_route(name="test_tool_with_progress", progress=True)
@api_view(["GET"])
def with_progress(request):
    """Report progress three times."""
    for done in (0, 50, 100):
        get_context(request).progress(done, 100)
        time.sleep(0.05)
    return Response("Done.")


@describe_route(name="test_logging_tool")
@api_view(["GET"])
def quiet(request):
    """Answer, with no log message."""
    return Response("Done.")


@describe_route(name="test_trigger_tool_change", read_only=False)
@api_view(["GET"])
def change_tools(request):
    """Say that the list of tools has changed."""
    notify.tools_changed()
    return Response("Announced.")


@describe_route(name="test_trigger_prompt_change", read_only=False)
@api_view(["GET"])
def change_prompts(request):
    """Say that the list of prompts has changed."""
    notify.prompts_changed()
    return Response("Announced.")


@describe_route(name="json_schema_2020_12_tool", body=CONTACT_SCHEMA)
@api_view(["POST"])
def contact(request):
    """Take arguments described with the keywords of JSON Schema 2020-12."""
    return Response(request.data)


@describe_route(
    name="test_custom_header",
    query={
        "properties": {"region": {"type": "string", "x-mcp-header": "Region"}},
        "type": "object",
    },
)
@api_view(["GET"])
def regional(request):
    """Take an argument that clients repeat in a header."""
    return Response(request.query_params)

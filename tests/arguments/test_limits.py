"""Large arguments go through whole, or are refused by a limit that the error states."""

import hashlib
import json
import tracemalloc

import pytest
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.response import Response

from tests.arguments.twins import BYTES, echo, file, refusal, serializer_of, validating, view_of
from tests.support.agent import data_of

Form = serializer_of(
    scan=serializers.FileField(required=False),
    scans=serializers.ListField(child=serializers.FileField(), required=False),
    numbers=serializers.ListField(child=serializers.IntegerField(), required=False),
)


def test_a_file_near_the_request_limit_arrives_whole(serve, agent):
    def digest(self, request):
        return Response(hashlib.sha256(request.data["scan"].read()).hexdigest())

    serve(view_of("post", digest, {}, request=Form))
    content = BYTES * (3_000_000 // len(BYTES))
    result = agent.call("it", {"scan": file(content=content)})
    assert data_of(result) == hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scans": [file()] * 101}, "at most 100 files"),
        ({"scan": file(), "numbers": [1] * 1001}, "at most 1000 values"),
    ],
)
def test_djangos_limits_on_a_form_are_named(serve, agent, arguments, message):
    serve(validating(Form))
    assert message in refusal(agent.call("it", arguments))


def test_djangos_limit_on_a_body_is_named(serve, agent, settings):
    serve(echo("post"))
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    assert data_of(agent.call("it", {"body": {"scan": file(content=BYTES * 9), "text": "x"}}))
    result = agent.call("it", {"body": {"scan": file(), "text": "x" * 1001}})
    assert "at most 1000 bytes" in refusal(result)


def test_a_form_at_djangos_limits_goes_through(serve, agent):
    serve(validating(Form))
    data = data_of(agent.call("it", {"scans": [file(content=b"1")] * 100, "numbers": [1] * 1000}))
    assert (len(data["scans"]), len(data["numbers"])) == (100, 1000)


@pytest.mark.parametrize(("explode", "most"), [(True, 1000), (False, 10_000)])
def test_a_query_has_a_limit(serve, agent, explode, most):
    serve(echo(parameters=[OpenApiParameter("n", int, many=True, style="form", explode=explode)]))
    assert data_of(agent.call("it", {"n": [1] * most}))["query"]
    assert f"at most {most} values" in refusal(agent.call("it", {"n": [1] * (most + 1)}))


@pytest.mark.parametrize(
    "arguments",
    [{f"key{n}": n for n in range(20_000)}, {"k" * 100_000: 1}, {"scan": {"k" * 9999: 1}}],
)
def test_an_error_stays_short_whatever_was_sent(serve, agent, arguments):
    serve(validating(Form))
    assert len(refusal(agent.call("it", arguments))) < 300


def test_many_objects_can_be_required_to_differ(serve, agent):
    serve(echo("post"), body={"type": "array", "uniqueItems": True})
    rows = [{"a": n, "b": 0} for n in range(20_000)]
    assert "must differ" in refusal(agent.call("it", {"body": [*rows, {"b": 0, "a": 19_999}]}))


Row = serializer_of("Row", text=serializers.CharField(), count=serializers.IntegerField())
LOADS = {
    "rows": (Row(many=True), 1000, lambda n: {"body": [{"text": "x" * 40, "count": 1}] * n}),
    "file": (Form, 300_000, lambda n: {"scan": file(content=b"x" * n)}),
}


@pytest.mark.parametrize("load", LOADS)
def test_memory_grows_in_step_with_the_arguments(serve, agent, load):
    declared, usual, arguments_of = LOADS[load]
    serve(view_of("post", lambda self, request: Response(len(request.data)), {}, request=declared))

    def peak(size):
        message = agent.message("tools/call", {"name": "it", "arguments": arguments_of(size)})
        body = json.dumps(message).encode()
        tracemalloc.start()
        try:
            assert data_of(agent.send(body, agent.headers_for(message)).json()["result"])
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # The first call generates the schema.
    assert peak(10 * usual) < 12 * peak(usual)

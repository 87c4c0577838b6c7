"""What each kind of response becomes."""

import io
import itertools
import json
from base64 import b64decode

import pytest
from django.core.exceptions import SuspiciousOperation
from django.http import (
    FileResponse,
    HttpResponse,
    HttpResponseRedirect,
    StreamingHttpResponse,
)
from rest_framework.exceptions import NotFound, Throttled, ValidationError
from rest_framework.response import Response

from django_mcp import ContentResponse, blocks
from tests.support.agent import data_of, error_of


def raising(error):
    def respond(request):
        raise error

    return respond


def sending(body, content_type, **options):
    return lambda request: HttpResponse(body, content_type=content_type, **options)


def test_an_object_is_text_and_structured_content(answer, agent):
    answer({"title": "Émile"})

    result = agent.call("it")

    assert result["content"] == [{"type": "text", "text": '{"title":"Émile"}'}]
    assert result["structuredContent"] == {"title": "Émile"}


@pytest.mark.parametrize("value", [[1, 2], [], "word", 0, False])
def test_an_array_or_a_scalar_is_text_alone(answer, agent, value):
    answer(value)

    result = agent.call("it")

    assert data_of(result) == value
    assert "structuredContent" not in result


@pytest.mark.parametrize("arguments", [{}, {"_fields": ["b", "z"]}, {"_offset": 1}])
def test_digits_and_key_order_survive(answer, agent, arguments):
    row = '{"z":1.10000000000000000000001,"b":[1e999,-0.0,123456789012345678901234567890]}'
    answer(sending(f"[\n  {row},\n  {row}\n]", "application/json"))

    assert row in agent.call("it", arguments)["content"][0]["text"]


def test_text_is_read_in_its_own_charset(answer, agent):
    answer(sending("é,ü\n".encode("latin-1"), "text/csv; charset=latin-1"))

    assert agent.call("it")["content"] == [{"type": "text", "text": "é,ü\n"}]


@pytest.mark.parametrize("body", ['{"ratio": NaN}', '{"cut": '])
def test_what_only_claims_to_be_json_is_text(answer, agent, body):
    answer(sending(body, "application/json"))

    result = agent.call("it")

    assert result["content"] == [{"type": "text", "text": body}]
    assert "structuredContent" not in result


def test_half_a_surrogate_pair_does_not_fail_the_call(answer, agent):
    answer(sending(json.dumps([{"\ud83d": "\ud83d" * 200}]), "application/json"), 500)

    assert data_of(agent.call("it"))["_mcp"]["next"]


@pytest.mark.parametrize(("kind", "media_type"), [("image", "image/png"), ("audio", "audio/wav")])
def test_images_and_audio_have_blocks_of_their_own(answer, agent, kind, media_type):
    answer(sending(bytes(range(256)), media_type))

    [block] = agent.call("it")["content"]

    assert (block["type"], block["mimeType"]) == (kind, media_type)
    assert b64decode(block["data"]) == bytes(range(256))


def test_a_pdf_over_the_cap_is_embedded_whole(answer, agent):
    pdf = b"%PDF" + bytes(range(256)) * 1000
    file = io.BytesIO(pdf)
    answer(lambda request: FileResponse(file, filename="report.pdf"))

    [block] = agent.call("it")["content"]

    assert block["type"] == "resource"
    assert block["resource"]["uri"] == "http://testserver/it/"
    assert block["resource"]["mimeType"] == "application/pdf"
    assert b64decode(block["resource"]["blob"]) == pdf
    assert file.closed


def test_a_content_response_gives_its_blocks(answer, agent):
    picture = blocks.image(b"\x89PNG", "image/png")
    answer(lambda request: ContentResponse("Look:", picture))

    assert agent.call("it")["content"] == [blocks.text("Look:"), picture]


def test_no_content_is_an_empty_result(answer, agent):
    answer(lambda request: Response(status=204), method="delete")

    result = agent.call("it")

    assert result["content"] == []
    assert not result.get("isError")


def test_a_stream_is_read_to_its_end(answer, agent):
    chunks = ["[1,", "2]"]
    answer(lambda request: StreamingHttpResponse(chunks, content_type="application/json"))

    assert data_of(agent.call("it")) == [1, 2]


def endless(request):
    return StreamingHttpResponse(itertools.repeat(b"x" * 65536))


def test_an_endless_stream_is_an_error_at_the_size_limit(answer, agent):
    answer(endless)

    error = error_of(agent.call("it"))

    assert error["status"] == 413
    assert "over the limit" in error["error"]


def test_a_write_with_an_endless_answer_is_reported_as_done(answer, agent):
    answer(endless, method="post")

    assert "do not repeat" in data_of(agent.call("it"))["_mcp"]["note"]


def test_a_redirect_is_reported_and_not_followed(answer, agent):
    requests = answer(lambda request: HttpResponseRedirect("/it/?again"))

    assert error_of(agent.call("it")) == {"status": 302, "error": "Found", "location": "/it/?again"}
    assert len(requests) == 1


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (ValidationError({"year": ["Too early."]}), {"error": {"year": ["Too early."]}}),
        (NotFound("Gone."), {"error": {"detail": "Gone."}, "code": "not_found"}),
    ],
)
def test_a_refusal_carries_the_json_of_the_api(answer, agent, error, expected):
    answer(raising(error))

    result = agent.call("it")

    assert error_of(result) == {"status": error.status_code, **expected}
    assert "structuredContent" not in result


def test_a_throttled_call_says_when_to_retry(answer, agent):
    answer(raising(Throttled(wait=7)))

    error = error_of(agent.call("it"))

    assert (error["status"], error["code"], error["retry_after"]) == (429, "throttled", 7)


@pytest.mark.parametrize(
    ("respond", "status"),
    [
        (raising(RuntimeError("hunter2")), 500),
        (raising(SuspiciousOperation("hunter2")), 400),
        (lambda request: Response({"detail": "hunter2"}, status=503), 503),
        (sending("<p>hunter2</p>", "text/html", status=403), 403),
    ],
)
def test_server_errors_and_pages_give_nothing_away(answer, agent, settings, respond, status):
    settings.DEBUG = True
    agent.client.raise_request_exception = False
    answer(respond)

    result = agent.call("it")

    assert error_of(result)["status"] == status
    assert "hunter2" not in json.dumps(result)
    assert len(result["content"][0]["text"]) < 100


@pytest.mark.parametrize(
    ("encoding", "label"), [("utf-8-sig", "utf-8"), ("latin-1", "latin-1"), ("utf-16", "utf-16")]
)
def test_json_in_another_encoding_is_still_json(answer, agent, encoding, label):
    answer(sending('{"name": "Émile"}'.encode(encoding), f"application/json; charset={label}"))

    assert agent.call("it")["structuredContent"] == {"name": "Émile"}


def test_a_location_is_given_where_it_is_all_there_is(answer, agent):
    answer(lambda request: Response(status=202, headers={"Location": "/jobs/7/"}), method="post")

    assert data_of(agent.call("it")) == {"status": 202, "location": "/jobs/7/"}


@pytest.mark.parametrize(
    ("body", "media_type", "error"),
    [
        ("No such column.", "text/plain", "No such column."),
        ("No such column.", "text/html", "No such column."),
        ("detail\r\nNo such column.", "text/csv", "detail\r\nNo such column."),
        ('{"got": -Infinity}', "application/json", {"got": "-Infinity"}),
    ],
)
def test_a_refusal_that_is_not_json_keeps_its_reason(answer, agent, body, media_type, error):
    answer(sending(body, media_type, status=400))

    assert error_of(agent.call("it")) == {"status": 400, "error": error}

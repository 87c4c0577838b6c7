"""Reading what a view answers: to its end, within limits, and closing it."""

import gzip
import io
import itertools
import json

import pytest
from django.db import connections, transaction
from django.http import FileResponse, Http404, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import path
from rest_framework.views import APIView

from tests.dispatch.both_ways import Visitor, view_of
from tests.support.agent import data_of, error_of


def stream(chunks):
    return StreamingHttpResponse(chunks, content_type="application/json")


async def awaited(chunks):
    for chunk in chunks:
        yield chunk


both_kinds = pytest.mark.parametrize("kind", [iter, awaited])


@both_kinds
def test_a_stream_is_read_to_its_end(serve, agent, kind):
    serve(lambda request: stream(kind([b'{"a"', b": 1}"])))
    assert data_of(agent.call("get_probe")) == {"a": 1}


@both_kinds
def test_an_endless_stream_stops_at_the_size_limit(serve, agent, kind):
    chunks = itertools.repeat(b"0" * 1000, 10**6)
    serve(lambda request: stream(kind(chunks)), {"MAX_RESPONSE_BYTES": 10_000})
    assert "10,000 bytes" in error_of(agent.call("get_probe"))["error"]
    assert chunks.__length_hint__() == 10**6 - 11


def test_a_slow_endless_stream_stops_at_the_time_limit(serve, agent, monkeypatch):
    monkeypatch.setattr("django_mcp.dispatch.response.monotonic", itertools.count(step=10).__next__)
    serve(lambda request: stream(itertools.repeat(b"")))
    assert "55 seconds" in error_of(agent.call("get_probe"))["error"]


@pytest.mark.parametrize(("size", "fails"), [(1000, False), (1001, True)])
def test_the_size_limit_is_exact(serve, agent, size, fails):
    response = HttpResponse("a" * size, content_type="text/plain")
    serve(lambda request: response, {"MAX_RESPONSE_BYTES": 1000})
    assert agent.call("get_probe").get("isError", False) is fails


@both_kinds
def test_a_stream_that_breaks_off_is_a_logged_500(serve, reader, caplog, kind):
    def chunks():
        yield b"[1,"
        raise RuntimeError("the vault code")

    serve(lambda request: stream(kind(chunks())))
    failure = error_of(Visitor(reader).agent.call("get_probe"))
    assert failure["status"] == 500
    assert "vault" not in failure["error"]
    assert "the vault code" in caplog.text


@pytest.mark.parametrize("limit", [10, 10_000])
def test_a_file_is_closed_whether_or_not_it_was_read(serve, agent, limit):
    file = io.BytesIO(b"a" * 100)
    serve(lambda request: FileResponse(file), {"MAX_RESPONSE_BYTES": limit})
    agent.call("get_probe")
    assert file.closed


@pytest.mark.parametrize("header", ["X-Accel-Redirect", "X-Sendfile", "X-LIGHTTPD-send-file"])
def test_a_file_left_to_the_web_server_is_no_empty_success(serve, agent, header):
    serve(lambda request: HttpResponse(content_type="text/csv", headers={header: "/vault/a.csv"}))
    assert error_of(agent.call("get_probe")) == {
        "status": 501,
        "error": "The answer is a file that only the web server can send, over plain HTTP.",
    }
    assert "succeeded" in data_of(agent.call("post_probe"))["_mcp"]["note"]


def encoded(body, encoding):
    headers = {"Content-Type": "application/json", "Content-Encoding": encoding}
    return lambda request: HttpResponse(body, headers=headers)


@pytest.mark.parametrize(
    ("encoding", "encode"), [("gzip", gzip.compress), ("identity", bytes), ("UTF-8", bytes)]
)
def test_a_body_is_decoded_as_an_http_client_would(serve, agent, encoding, encode):
    serve(encoded(encode(b'{"a": 1}'), encoding))
    assert data_of(agent.call("get_probe")) == {"a": 1}


@pytest.mark.parametrize(
    ("body", "encoding", "cause"),
    [
        (gzip.compress(b" " * 10**6), "gzip", "10,000 bytes"),
        (gzip.compress(b"[1, 2, 3]")[:-9], "gzip", "The server failed"),
        (b"\x0b\x00\x80\x31\x03", "br", "compressed with br"),
    ],
    ids=["too large once inflated", "cut short", "brotli"],
)
def test_a_body_that_cannot_be_decoded_is_an_error(serve, reader, body, encoding, cause):
    serve(encoded(body, encoding), {"MAX_RESPONSE_BYTES": 10_000})
    assert cause in error_of(Visitor(reader).agent.call("get_probe"))["error"]


def test_a_redirect_is_reported_and_not_followed(mount, agent):
    ran = []
    moved = view_of(lambda request: redirect("/new/"))
    mount(path("old/", moved), path("new/", view_of(ran.append)), EXPOSE="all")
    failure = error_of(agent.call("get_old"))
    assert (failure["status"], failure["location"]) == (302, "/new/")
    assert not ran


def test_a_debug_404_does_not_list_the_urls(mount, settings, agent):
    class Missing(APIView):
        def dispatch(self, request):
            raise Http404("the vault code")

        def get(self, request): ...

    mount(path("probe/", Missing.as_view()), EXPOSE="all")
    settings.DEBUG = True
    result = agent.call("get_probe")
    assert error_of(result)["status"] == 404
    assert "vault" not in json.dumps(result)


def test_an_async_view_answers(mount, reader):
    class Waiting(APIView):
        async def dispatch(self, request):
            return await self.get(request)

        async def get(self, request):
            return JsonResponse({"path": request.path})

    view = Waiting.as_view()
    for alias in connections:
        view = transaction.non_atomic_requests(alias)(view)
    mount(path("probe/", view), EXPOSE="all")
    assert Visitor(reader).same("GET", "/probe/").data == {"path": "/probe/"}

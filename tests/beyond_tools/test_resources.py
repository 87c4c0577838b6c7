import base64
import json

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpResponse
from django.urls import path
from rest_framework.decorators import api_view, renderer_classes, throttle_classes
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.response import Response
from rest_framework.throttling import UserRateThrottle

from django_mcp import ContentResponse, blocks, describe_resource, describe_route
from tests.support.agent import LEGACY, Agent


def resource(uri, respond, *decorators, **options):
    def view(request, **kwargs):
        return respond(request, **kwargs)

    for decorator in decorators:
        view = decorator(view)
    return describe_resource(uri, **options)(api_view(["GET"])(view))


def read(agent, uri):
    (contents,) = agent.result("resources/read", {"uri": uri})["contents"]
    return contents


def echo(request, **kwargs):
    return Response({"path": kwargs, "query": request.query_params.dict()})


def test_fixed_resources_and_templates_are_listed_apart_and_are_no_tools(mount, agent):
    details = {"title": "Rules", "description": "House rules.", "mime_type": "text/markdown"}
    rules = resource("doc://rules", echo, name="rules", audience=["user"], priority=0, **details)
    page = resource("doc://pages/{id}", echo)
    mount(path("rules/", rules), path("pages/<int:pk>/", page), EXPOSE="all")

    assert agent.result("resources/list")["resources"] == [
        {
            "uri": "doc://rules",
            "name": "rules",
            "title": "Rules",
            "description": "House rules.",
            "mimeType": "text/markdown",
            "annotations": {"audience": ["user"], "priority": 0},
        }
    ]
    (template,) = agent.result("resources/templates/list")["resourceTemplates"]
    assert template["uriTemplate"] == "doc://pages/{id}"
    assert agent.list_tools() == {}


def test_a_view_with_both_decorators_is_both(mount, agent):
    mount(path("a/", describe_route(name="a")(resource("x://a", echo))))
    assert list(agent.list_tools()) == ["a"]
    assert read(agent, "x://a")["uri"] == "x://a"


def test_a_read_gives_what_http_gives(site, agent, book):
    site()
    over_http = agent.client.get(f"/books/{book.pk}/", headers=agent.headers)
    assert read(agent, f"book://{book.pk}") == {
        "uri": f"book://{book.pk}",
        "mimeType": "application/json",
        "text": over_http.text,
    }


@pytest.mark.parametrize(
    ("template", "uri", "query"),
    [
        ("x://{name}/{kind}{?page,q}", "x://Bront%C3%AB/a?q=%26+b", {"kind": "a", "q": "& b"}),
        ("x://{name}/{y}-{m}-{d}", "x://Brontë/1847-10-16", {"y": "1847", "m": "10", "d": "16"}),
        ("x://{name}/{tag}", "x://Brontë/R&D", {"tag": "R&D"}),
        ("x://{name}?a={a}&b={b}", "x://Brontë?a=1&b=2", {"a": "1", "b": "2"}),
        ("x://{name}/{+file}/{n}", "x://Brontë/a/b.txt/2", {"file": "a/b.txt", "n": "2"}),
    ],
)
def test_variables_fill_the_path_and_the_query(mount, agent, template, uri, query):
    mount(path("a/<name>/", resource(template, echo)))
    assert json.loads(read(agent, uri)["text"]) == {"path": {"name": "Brontë"}, "query": query}


@pytest.mark.parametrize(
    "uri",
    [
        "file://../secret",
        "file://a/%2E%2E/b",
        "file://a?unknown=1",
        "file://%FF",
        "file://" + "a" * 3000,
        "day://" + "-" * 2000 + "/",
        "other://a",
    ],
    ids=lambda uri: uri[:20],
)
def test_a_uri_that_fits_no_view_runs_none(mount, agent, uri):
    def unreachable(request, **kwargs):
        pytest.fail("The view ran.")

    mount(
        path("files/<path:name>", resource("file://{+name}", unreachable)),
        path("days/", resource("day://{a}-{b}-{c}-{d}-{e}", unreachable)),
    )
    assert agent.rpc("resources/read", {"uri": uri})["error"]["code"] == -32602


class CSVRenderer(BaseRenderer):
    media_type, format = "text/csv", "csv"

    def render(self, data, *args):
        return ",".join(data)


class PNGRenderer(BaseRenderer):
    media_type, format, charset = "image/png", "png", None

    def render(self, data, *args):
        return b"\x89PNG"


LATIN = "text/plain; charset=latin-1"
APP = "text/html;profile=mcp-app"


@pytest.mark.parametrize(
    ("respond", "declared", "media_type", "body"),
    [
        (lambda: Response('# "Title"\n'), "text/markdown", "text/markdown", '# "Title"\n'),
        (lambda: Response("<p>Hi</p>"), "text/html", "text/html", "<p>Hi</p>"),
        (lambda: Response("text"), None, "application/json", '"text"'),
        (lambda: Response({"a": 1}), "text/plain", "application/json", '{"a":1}'),
        (lambda: Response(status=204), "text/plain", "text/plain", ""),
        (lambda: HttpResponse("<p>é</p>"), APP, APP, "<p>é</p>"),
        (lambda: HttpResponse("é", content_type=LATIN), "text/csv", "text/csv", "é"),
        (lambda: HttpResponse(b"%PDF"), "application/pdf", "application/pdf", b"%PDF"),
        (
            lambda: HttpResponse(b"\xff", content_type="image/gif"),
            "image/png",
            "image/gif",
            b"\xff",
        ),
        (lambda: ContentResponse(blocks.image(b"1", "image/png")), None, "image/png", b"1"),
    ],
)
def test_contents_are_text_or_bytes_of_the_right_type(
    mount, agent, respond, declared, media_type, body
):
    mount(path("a/", resource("x://a", lambda request: respond(), mime_type=declared)))
    payload = {"text": body} if isinstance(body, str) else {"blob": base64.b64encode(body).decode()}
    assert read(agent, "x://a") == {"uri": "x://a", "mimeType": media_type, **payload}


@pytest.mark.parametrize(
    ("declared", "payload"),
    [("text/csv", {"text": "a,b"}), ("image/png", {"blob": "iVBORw=="})],
)
def test_the_declared_type_picks_the_renderer(mount, agent, declared, payload):
    renderers = renderer_classes([JSONRenderer, CSVRenderer, PNGRenderer])
    view = resource("x://a", lambda request: Response(["a", "b"]), renderers, mime_type=declared)
    mount(path("a/", view))
    assert read(agent, "x://a") == {"uri": "x://a", "mimeType": declared, **payload}


@pytest.mark.parametrize("uri", ["book://99999", "nothing://here"])
def test_a_missing_resource_has_the_code_of_its_revision(site, reader, uri):
    site()
    modern = Agent(reader).rpc("resources/read", {"uri": uri})["error"]
    legacy = Agent(reader, revision=LEGACY).rpc("resources/read", {"uri": uri})["error"]
    assert (modern["code"], legacy["code"]) == (-32602, -32002)
    assert modern["data"] == legacy["data"] == {"uri": uri}


def test_the_views_permissions_apply(site, agent, librarian):
    site()
    assert agent.result("resources/list")["resources"] == []
    assert len(Agent(librarian).result("resources/list")["resources"]) == 1
    error = agent.rpc("resources/read", {"uri": "library://ledger"})["error"]
    assert (error["code"], error["data"]["status"]) == (-32602, 403)
    assert read(Agent(librarian), "library://ledger")["text"] == '{"fines":0}'


def test_the_views_throttles_apply(mount, agent):
    class Once(UserRateThrottle):
        rate = "1/hour"

    mount(path("a/", resource("x://a", echo, throttle_classes([Once]))))
    read(agent, "x://a")
    error = agent.rpc("resources/read", {"uri": "x://a"})["error"]
    assert (error["code"], error["data"]["status"]) == (-32602, 429)


@pytest.mark.parametrize("status", [302, 500, None])
def test_any_other_failure_is_internal_and_tells_nothing(mount, agent, caplog, status):
    def fail(request):
        if status is None:
            raise RuntimeError("hunter2")
        return Response({"detail": "hunter2"}, status=status)

    mount(path("a/", resource("x://a", fail)))
    agent.client.raise_request_exception = False
    error = agent.rpc("resources/read", {"uri": "x://a"})["error"]
    assert error == {"code": -32603, "message": "Internal error. The server's log has the cause."}
    assert any("/a/" in record.message for record in caplog.records if record.levelname == "ERROR")


@pytest.mark.parametrize(
    ("uri", "options"),
    [
        ("books/{id}", {}),
        ("x://{a}/{a}", {}),
        ("x://{a", {}),
        ("x://a", {"name": "two words"}),
        ("x://a", {"priority": 2}),
        ("x://a", {"audience": ["robot"]}),
        ("x://a", {"complete": {"b": []}}),
    ],
)
def test_a_bad_description_raises_at_import(uri, options):
    with pytest.raises(ImproperlyConfigured):
        describe_resource(uri, **options)


def test_only_what_is_served_is_advertised(mount, agent):
    def served():
        return agent.result("server/discover")["capabilities"].keys() - {"extensions"}

    mount()
    assert served() == {"tools"}
    for method in ("resources/list", "prompts/list", "completion/complete", "subscriptions/listen"):
        assert agent.rpc(method)["error"]["code"] == -32601
    mount(path("a/", resource("x://a", echo)))
    assert served() == {"tools", "resources"}
    mount(path("a/", resource("x://{a}", echo)))
    assert served() == {"tools", "resources", "completions"}

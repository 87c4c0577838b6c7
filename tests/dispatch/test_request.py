"""What the inner request inherits, and what it does not."""

import pytest
from django.urls import clear_script_prefix, path, reverse, set_script_prefix
from rest_framework import serializers, viewsets
from rest_framework.routers import SimpleRouter

from django_mcp import Caller, Server
from testproject.library.models import Author
from tests.dispatch.both_ways import Visitor, view_of
from tests.support.agent import data_of


class LinkedAuthor(serializers.HyperlinkedModelSerializer):
    class Meta:
        model = Author
        fields = ["url"]


class Authors(viewsets.ReadOnlyModelViewSet):
    queryset = Author.objects.all()
    serializer_class = LinkedAuthor


@pytest.fixture
def author(mount, settings, db):
    router = SimpleRouter()
    router.register("authors", Authors)
    mount(*router.urls, EXPOSE="all")
    settings.ALLOWED_HOSTS = ["api.example.com"]
    settings.SECURE_SSL_REDIRECT = True
    yield Author.objects.create(name="Bram Stoker")
    clear_script_prefix()


def headers_of(request):
    return dict(request.headers)


@pytest.mark.parametrize("forced", [False, True], ids=["SCRIPT_NAME", "FORCE_SCRIPT_NAME"])
def test_links_are_the_public_ones_behind_a_proxy(author, settings, reader, forced):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    settings.USE_X_FORWARDED_HOST = True
    settings.FORCE_SCRIPT_NAME = "/shelf" if forced else None
    # A real server does this, and the test client does not.
    set_script_prefix("/shelf")
    headers = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "api.example.com"}
    visitor = Visitor(reader, headers=headers)
    generic = visitor.client.generic
    visitor.client.generic = lambda *args, **extra: generic(
        *args, **extra, SCRIPT_NAME="" if forced else "/shelf"
    )
    assert visitor.same("GET", "/authors/").data["results"] == [
        {"url": f"https://api.example.com/shelf/authors/{author.pk}/"}
    ]


@pytest.mark.parametrize(
    ("base_url", "public"),
    [
        (None, "https://api.example.com"),
        ("https://api.example.com:8443/", "https://api.example.com:8443"),
        ("https://api.example.com/bücher", "https://api.example.com/b%C3%BCcher"),
    ],
)
def test_a_local_call_takes_its_links_from_the_base_url(author, reader, base_url, public):
    result = Server().call_tool("get_authors", caller=Caller.local(user=reader, base_url=base_url))
    assert data_of(result)["results"] == [{"url": f"{public}/authors/{author.pk}/"}]
    assert reverse("author-list") == "/authors/"


@pytest.mark.parametrize("hosts", [[".example.com"], ["www.example.com", "example.com"]])
def test_a_local_call_is_not_redirected_to_www(author, settings, reader, hosts):
    settings.ALLOWED_HOSTS, settings.PREPEND_WWW = hosts, True
    result = Server().call_tool("get_authors", caller=Caller.local(user=reader))
    assert data_of(result)["results"][0]["url"].startswith("https://www.example.com/")


@pytest.mark.parametrize(
    ("base_url", "cause"),
    [("api.example.com", "not a base URL"), ("https://example.org", "ALLOWED_HOSTS")],
)
def test_a_base_url_that_cannot_work_is_refused(author, base_url, cause):
    with pytest.raises(ValueError, match=cause):
        Caller.local(base_url=base_url)


@pytest.mark.parametrize("key", ["SCRIPT_URL", "REDIRECT_URL"])
def test_apaches_record_of_the_outer_url_does_not_move_the_inner_one(serve, reader, key):
    serve(lambda request: {"path": request.path})
    assert Visitor(reader, **{key: "/mcp/"}).tool("get_probe").data == {"path": "/probe/"}


def test_the_callers_address_and_headers_are_inherited_as_they_came(serve, reader):
    keys = ["REMOTE_ADDR", "HTTP_X_FORWARDED_FOR", "HTTP_USER_AGENT", "HTTP_X_TENANT"]
    serve(lambda request: [request.META[key] for key in keys])
    values = ["192.0.2.1", "198.51.100.1, 198.51.100.2", "agent/1.0", "caf\xc3\xa9"]
    assert Visitor(reader, **dict(zip(keys, values, strict=True))).same("GET", "/probe/") == (
        200,
        values,
    )


OUTER_ONLY = {
    "Accept-Encoding": "gzip",
    "If-Match": '"1"',
    "If-Modified-Since": "Sat, 01 Jan 2000 00:00:00 GMT",
    "Range": "bytes=0-1",
    "Content-Language": "en",
    "X-Http-Method-Override": "DELETE",
    "X-Http-Method": "DELETE",
    "X-Method-Override": "DELETE",
    "Mcp-Session-Id": "1",
}


def test_headers_about_the_outer_request_are_not_inherited(serve, reader):
    serve(headers_of)
    headers = Visitor(reader, headers=OUTER_ONLY).tool("get_probe").data
    assert headers.keys() == {"Accept", "Authorization", "Cookie"}
    assert headers["Accept"].startswith("application/json")


def test_a_local_caller_cannot_send_them_either(serve, reader):
    serve(headers_of)
    caller = Caller.local(user=reader, headers=OUTER_ONLY | {"X-Tenant": "acme"})
    headers = data_of(Server().call_tool("get_probe", caller=caller))
    assert headers.keys() == {"Accept", "Authorization", "Host", "X-Tenant"}


def test_the_endpoints_query_string_is_not_inherited(serve, agent):
    serve(lambda request: {"query": request.query_params.dict()})
    agent.url = "/mcp/?format=api&owner=someone"
    assert data_of(agent.call("get_probe")) == {"query": {}}


def test_the_headers_hook_adds_headers_from_the_context(serve, reader):
    def extra(context):
        return {"X-Audit": f"{context.user} via {context.client['name']}", "X-Call": context.name}

    serve(headers_of, {"HEADERS": extra})
    headers = Visitor(reader, headers={"X-Audit": "forged"}).tool("get_probe").data
    assert (headers["X-Audit"], headers["X-Call"]) == ("reader via tests", "get_probe")


@pytest.mark.parametrize(("extra", "expected"), [(None, None), ({"X-Tenant": 7}, "7")])
def test_the_headers_hook_may_return_nothing_or_a_number(serve, reader, extra, expected):
    serve(headers_of, {"HEADERS": lambda context: extra})
    assert Visitor(reader).tool("get_probe").data.get("X-Tenant") == expected


def test_when_the_headers_hook_fails_no_view_runs(serve, agent):
    ran = []
    serve(ran.append, {"HEADERS": lambda context: {}["the vault code"]})
    error = agent.rpc("tools/call", {"name": "post_probe"})["error"]
    assert error["code"] == -32603
    assert "vault" not in error["message"]
    assert not ran


@pytest.mark.parametrize("value", ["a b", "100%", "%2F", "é", "日本", "a?b=1#c"])
def test_a_path_reaches_the_view_as_text(mount, reader, value):
    mount(path("echo/<word>/", view_of(lambda request, word: [word])), EXPOSE="all")
    assert Visitor(reader).tool("get_echo__word", {"word": value}).data == [value]


def test_a_caller_keeps_its_credentials_out_of_tracebacks_and_logs():
    assert "s3cret" not in repr(Caller.local(headers={"Authorization": "Token s3cret"}))

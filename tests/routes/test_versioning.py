import pytest
from django.urls import include, path, re_path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers, versioning

from django_mcp import Caller, Server
from tests.support.agent import error_of
from tests.support.views import call, handler, inputs, reasons, tools, view, view_class

SCHEMES = ["URLPath", "Namespace", "AcceptHeader", "QueryParameter", "HostName"]


@pytest.fixture(autouse=True)
def _hosts(settings):
    settings.ALLOWED_HOSTS = [".example.com", "127.0.0.1"]


def scheme(name, default="v1"):
    base = getattr(versioning, f"{name}Versioning")
    return type("Scheme", (base,), {"default_version": default, "allowed_versions": ["v1", "v2"]})


def patterns(name, view):
    if name == "Namespace":
        app = ([path("it/", view)], "app")
        return [path(f"{version}/", include(app, namespace=version)) for version in ("v1", "v2")]
    return [path("<version>/it/" if name == "URLPath" else "it/", view)]


def from_host(host="example.com", **headers):
    return Caller.local(base_url=f"http://{host}", headers=headers)


@pytest.mark.parametrize("name", SCHEMES)
@pytest.mark.parametrize(("wanted", "served"), [(None, "v1"), ("v2", "v2"), ("v9", "v1")])
def test_a_view_is_described_and_called_at_api_version_or_else_its_default(
    mount, name, wanted, served
):
    def get_serializer_class(self):
        field = {f"field_{self.request.version}": serializers.CharField()}
        return type("Body", (serializers.Serializer,), field)

    post = handler()
    for version in ("v1", "v2"):
        parameters = [OpenApiParameter(f"query_{version}")]
        post = extend_schema(versions=[version], parameters=parameters)(post)
    cls = view_class(
        generics.GenericAPIView,
        post=post,
        versioning_class=scheme(name),
        get_serializer_class=get_serializer_class,
    )
    mount(*patterns(name, cls.as_view()), API_VERSION=wanted)
    (tool,) = tools()
    assert list(inputs(tool)) == [f"query_{served}", f"field_{served}"]
    assert call(tool, {f"field_{served}": "x"}, from_host())["version"] == served


@pytest.mark.parametrize(
    ("name", "versions"),
    [("Namespace", ["v1", "v2"]), *((name, [None]) for name in SCHEMES[2:4])],
)
def test_a_view_with_no_default_version_does_not_disappear(mount, name, versions):
    unversioned = type("Scheme", (scheme(name, None),), {"allowed_versions": None})
    mount(*patterns(name, view(versioning_class=unversioned)), EXPOSE="all")
    assert [call(tool, {}, from_host())["version"] for tool in tools()] == versions


def test_with_no_version_to_fill_in_the_path_takes_it_as_an_argument(mount):
    mount(*patterns("URLPath", view(versioning_class=scheme("URLPath", None))), EXPOSE="all")
    assert call("get__version_it", {"version": "v2"}, from_host())["version"] == "v2"


@pytest.mark.parametrize(
    "pattern",
    [
        lambda version, view: path(
            f"{version}/", include([path("it/", view)]), {"version": version}
        ),
        lambda version, view: re_path(rf"^(?P<version>({version}))/it/$", view),
    ],
)
def test_a_route_that_serves_only_another_version_is_reported(mount, pattern):
    versioned = view(versioning_class=scheme("URLPath"))
    mount(pattern("v1", versioned), pattern("v2", versioned), EXPOSE="all", API_VERSION="v2")
    assert list(tools()) == ["get_v2_it"]
    assert call("get_v2_it", {}, from_host())["version"] == "v2"
    assert "it serves API version v1; see API_VERSION" in reasons().values()


@pytest.mark.parametrize("trusted", [True, False])
def test_the_version_goes_in_the_host_header_that_django_reads(mount, settings, trusted):
    settings.USE_X_FORWARDED_HOST = trusted
    mount(path("it/", view(versioning_class=scheme("HostName"))), EXPOSE="all", API_VERSION="v2")
    caller = from_host("v1.example.com", **{"X-Forwarded-Host": "v1.example.com"})
    assert call("get_it", {}, caller)["version"] == "v2"


def test_a_host_that_can_have_no_version_gets_an_error_that_says_so(mount):
    mount(path("it/", view(versioning_class=scheme("HostName"))), EXPOSE="all", API_VERSION="v2")
    result = Server().call_tool("get_it", {}, from_host("127.0.0.1:8000"))
    assert "versioned by host name" in error_of(result)["error"]

"""The project's middleware sees a call as it sees the request."""

import zoneinfo

import pytest
from django.http import HttpResponseForbidden, JsonResponse
from django.urls import get_script_prefix, get_urlconf, path, set_script_prefix
from django.utils import timezone, translation

from django_mcp import Caller, Server, get_context
from tests.dispatch.both_ways import Visitor, view_of, who
from tests.support.agent import data_of, error_of

seen = []


@pytest.fixture(autouse=True)
def _forget():
    seen.clear()


def block_probe(get_response):
    return lambda r: HttpResponseForbidden() if r.path.startswith("/probe/") else get_response(r)


def find_tenant(get_response):
    def middleware(request):
        request.tenant = request.headers.get("X-Tenant")
        return get_response(request)

    return middleware


def only_async(get_response):
    async def middleware(request):
        request.tenant = "awaited"
        return await get_response(request)

    return middleware


only_async.sync_capable, only_async.async_capable = False, True


def record(get_response):
    def middleware(request):
        seen.append((request.path, request.user.is_authenticated, bool(get_context(request))))
        return get_response(request)

    return middleware


def wrap_json(get_response):
    def middleware(request):
        response = get_response(request)
        return JsonResponse({"data": response.data}) if request.path == "/probe/" else response

    return middleware


class AnswerKeyErrors:
    def __init__(self, get_response):
        self.get_response = get_response

    def __call__(self, request):
        return self.get_response(request)

    def process_exception(self, request, exception):
        return JsonResponse({"missing": exception.args[0]}, status=409)


def thread_state():
    return (
        translation.get_language(),
        timezone.get_current_timezone_name(),
        get_urlconf(),
        get_script_prefix(),
    )


def watch_thread_state(get_response):
    def middleware(request):
        before = thread_state()
        response = get_response(request)
        if request.path == "/mcp/":
            seen.extend([before, thread_state()])
        return response

    return middleware


def unsettle(request):
    translation.activate("de")
    timezone.activate(zoneinfo.ZoneInfo("Asia/Tokyo"))
    set_script_prefix("/elsewhere/")
    if request.method == "POST":
        raise RuntimeError
    return {}


def test_middleware_can_block_a_path(serve, add_middleware, reader):
    serve(seen.append)
    add_middleware(block_probe)
    assert Visitor(reader).same("GET", "/probe/").status == 403
    assert not seen


@pytest.mark.parametrize(("middleware", "tenant"), [(find_tenant, "acme"), (only_async, "awaited")])
def test_middleware_can_annotate_the_request(serve, add_middleware, reader, middleware, tenant):
    serve(lambda request: {"tenant": request.tenant})
    add_middleware(middleware)
    visitor = Visitor(reader, headers={"X-Tenant": "acme"})
    assert visitor.same("GET", "/probe/").data == {"tenant": tenant}


def test_middleware_can_rewrite_the_answer(serve, add_middleware, reader):
    serve(who)
    add_middleware(wrap_json)
    assert Visitor(reader).same("GET", "/probe/").data == {"data": {"user": "reader"}}


def test_middleware_can_answer_an_exception(serve, add_middleware, reader):
    serve(lambda request: {}["shelf"])
    add_middleware(AnswerKeyErrors)
    assert Visitor(reader).same("GET", "/probe/") == (409, {"missing": "shelf"})


def test_middleware_runs_for_both_requests_and_can_tell_them_apart(serve, add_middleware, reader):
    serve(who)
    add_middleware(record)
    Visitor(reader).same("GET", "/probe/")
    assert seen == [("/mcp/", False, False), ("/probe/", False, True), ("/probe/", False, False)]


def test_login_required_middleware_leaves_the_endpoint_alone(serve, add_middleware, reader):
    serve(who)
    add_middleware("django.contrib.auth.middleware.LoginRequiredMiddleware")
    assert Visitor(reader).same("GET", "/probe/").status == 200
    assert Visitor().agent.post("tools/list").status_code == 401


def test_errors_come_in_the_callers_language(add_middleware, librarian):
    add_middleware("django.middleware.locale.LocaleMiddleware")
    visitor = Visitor(librarian, headers={"Accept-Language": "de"})
    with translation.override("en-us"):
        answer = visitor.same("POST", "/api/authors/", "author_create", body={"name": ""})
    assert answer == (400, {"name": ["Dieses Feld darf nicht leer sein."]})


@pytest.mark.parametrize(("tool", "status"), [("get_probe", 200), ("post_probe", 500)])
def test_what_a_view_activates_stays_inside_the_call(serve, add_middleware, reader, tool, status):
    serve(unsettle)
    add_middleware(watch_thread_state)
    assert Visitor(reader).tool(tool).status == status
    before, after = seen
    assert after == before


def test_state_is_restored_when_exceptions_propagate(serve, settings, reader):
    serve(unsettle)
    settings.DEBUG_PROPAGATE_EXCEPTIONS = True
    before = thread_state()
    with pytest.raises(RuntimeError):
        Server().call_tool("post_probe", caller=Caller.local(user=reader))
    assert thread_state() == before


class TenantURLs:
    urlpatterns = [path("probe/", view_of(lambda request: {"urls": "the tenant's"}))]


def tenant_urls(get_response):
    def middleware(request):
        if "X-Tenant" in request.headers and request.path != "/mcp/":
            request.urlconf = TenantURLs
        return get_response(request)

    return middleware


def test_a_urlconf_that_swaps_the_view_runs_nothing(serve, add_middleware, reader):
    serve(who)
    add_middleware(watch_thread_state, tenant_urls)
    result = Visitor(reader, headers={"X-Tenant": "acme"}).agent.call("get_probe")
    assert "another view" in error_of(result)["error"]
    before, after = seen
    assert after == before


def test_a_change_of_middleware_is_noticed(serve, add_middleware, agent):
    serve(who)
    assert data_of(agent.call("get_probe")) == {"user": "reader"}
    add_middleware(block_probe)
    assert error_of(agent.call("get_probe"))["status"] == 403

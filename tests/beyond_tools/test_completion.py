from functools import wraps

import pytest
from django.http import Http404, HttpResponseForbidden
from django.urls import path
from django.utils.decorators import method_decorator
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.decorators import api_view
from rest_framework.permissions import AllowAny, IsAdminUser
from rest_framework.response import Response
from rest_framework.throttling import UserRateThrottle
from rest_framework.views import APIView

from django_mcp import describe_prompt, describe_resource, describe_route, get_context
from testproject.library.models import Book
from testproject.library.serializers import BookSerializer
from tests.beyond_tools.site.views import Name
from tests.support.agent import Agent

PROMPT = {"type": "ref/prompt", "name": "p"}
BADGE = {"X-Badge": "staff"}


class Arguments(serializers.Serializer):
    tone = serializers.ChoiceField(["kind", "Keen", "blunt"], required=False)
    short = serializers.BooleanField(required=False)
    title = serializers.CharField(required=False)
    author = serializers.CharField(required=False)


def secrets(request, typed):
    return [f"{typed} for {request.user}"]


def prompt(source=secrets, **attributes):
    handler = {"get": lambda self, request: Response("Hi")}
    view = type("Prompt", (APIView,), handler | attributes)
    return describe_prompt("p", query=Arguments, complete={"title": source})(view)


def complete(agent, name="title", value="", ref=PROMPT, **others):
    argument, context = {"name": name, "value": value}, {"arguments": others}
    return agent.rpc("completion/complete", {"ref": ref, "argument": argument, "context": context})


def values(reply):
    return reply["result"]["completion"]["values"]


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [
        ("tone", "k", ["kind", "Keen"]),
        ("short", "", ["true", "false"]),
        ("title", "1", ["1984"]),
        ("author", "", []),
    ],
)
def test_choices_and_lists_complete_by_prefix(mount, agent, name, typed, expected):
    mount(path("p/", prompt(["Emma", 1984]).as_view()))
    assert values(complete(agent, name, typed)) == expected


def test_a_choices_class_completes_as_its_values(mount, agent):
    mount(path("p/", prompt(Book.Genre).as_view()))
    assert values(complete(agent, value="sci")) == ["science_fiction"]


def test_a_function_gets_the_request_with_the_other_arguments(mount, agent):
    def titles(request, typed):
        return [typed, request.user, request.query_params.urlencode()]

    mount(path("p/", prompt(titles).as_view()))
    assert values(complete(agent, value="E", author="Austen")) == ["E", "reader", "author=Austen"]


def test_a_half_typed_path_value_is_no_error(mount, agent):
    mount(path("p/<uuid:shelf>/<slug:title>/", prompt(["emma"]).as_view()))
    assert values(complete(agent)) == ["emma"]
    assert values(complete(agent, shelf="3f2")) == []


def test_at_most_a_hundred_values_are_sent(mount, agent):
    mount(path("p/", prompt(lambda request, typed: range(10**9)).as_view()))
    completion = complete(agent)["result"]["completion"]
    assert (len(completion["values"]), completion["hasMore"]) == (100, True)


def test_an_unknown_argument_or_subject_is_invalid_params(mount, agent):
    mount(path("p/", prompt().as_view()))
    assert complete(agent, "colour")["error"]["code"] == -32602
    assert (
        complete(agent, ref={"type": "ref/resource", "uri": "x://{a}"})["error"]["code"] == -32602
    )


@pytest.mark.parametrize(("source", "name"), [(secrets, "title"), (["a"], "title"), ([], "tone")])
def test_nothing_is_suggested_to_a_caller_whom_the_view_refuses(
    mount, agent, librarian, source, name
):
    mount(path("p/", prompt(source, permission_classes=[IsAdminUser]).as_view()))
    assert complete(agent, name)["error"]["data"]["status"] == 403
    assert values(complete(Agent(librarian), name))


def test_throttles_count_functions_but_not_choices(mount, agent):
    class Once(UserRateThrottle):
        rate = "1/hour"

    mount(path("p/", prompt(throttle_classes=[Once]).as_view()))
    assert values(complete(agent, "tone")) == values(complete(agent, "tone"))
    assert values(complete(agent))
    assert complete(agent)["error"]["data"]["status"] == 429


def unnamed_guard(view):
    def guarded(request, *args, **kwargs):
        if "X-Badge" not in request.headers:
            raise Http404
        return view(request, *args, **kwargs)

    return guarded


def guard(view):
    return wraps(view)(unnamed_guard(view))


def guard_in_dispatch(self, request):
    allowed = "X-Badge" in request.headers
    return APIView.dispatch(self, request) if allowed else HttpResponseForbidden()


def function_prompt(decorator):
    view = api_view(["GET"])(decorator(lambda request: Response("Hi")))
    return describe_prompt("p", query=Arguments, complete={"title": secrets})(view)


GUARDED = {
    "round the view": lambda: guard(prompt().as_view()),
    "under csrf_exempt": lambda: csrf_exempt(guard(prompt().as_view())),
    "on dispatch": lambda: method_decorator(guard, "dispatch")(prompt()).as_view(),
    "in dispatch": lambda: prompt(dispatch=guard_in_dispatch).as_view(),
    "on the handler": lambda: method_decorator(guard, "get")(prompt()).as_view(),
    "under api_view": lambda: function_prompt(guard),
    "without wraps": lambda: function_prompt(unnamed_guard),
    "for a list": lambda: guard(prompt([" for reader"]).as_view()),
}


@pytest.mark.parametrize("make_view", GUARDED.values(), ids=GUARDED)
def test_a_decorator_that_guards_the_view_guards_its_suggestions(mount, reader, make_view):
    mount(path("p/", make_view()))
    assert "result" not in complete(Agent(reader))
    assert values(complete(Agent(reader, headers=BADGE))) == [" for reader"]


@pytest.mark.parametrize("wrap", [lambda view: view, guard], ids=["plain", "guarded"])
def test_a_path_variable_completes_though_no_such_row_exists(mount, reader, wrap):
    @describe_resource("book://{id}", complete={"id": secrets})
    @extend_schema_view(get=extend_schema(summary="A book"))
    class BookView(generics.RetrieveAPIView):
        queryset = Book.objects.all()
        serializer_class = BookSerializer

    mount(path("books/<int:pk>/", wrap(BookView.as_view())))
    template = {"type": "ref/resource", "uri": "book://{id}"}
    assert values(complete(Agent(reader, headers=BADGE), "id", "4", template)) == ["4 for reader"]


@pytest.mark.parametrize("options", [{"read_only": False}, {"confirm": True}])
def test_completion_never_runs_a_view_that_has_effects(mount, reader, options):
    view = prompt(get=lambda self, request: pytest.fail("The view ran."))
    mount(path("p/", guard(describe_route(**options)(view).as_view())))
    assert values(complete(Agent(reader, headers=BADGE))) == []


@pytest.mark.django_db
def test_the_site_cache_neither_answers_nor_keeps_a_completion(mount, settings):
    settings.MIDDLEWARE = [
        "django.middleware.cache.UpdateCacheMiddleware",
        *settings.MIDDLEWARE,
        "django.middleware.cache.FetchFromCacheMiddleware",
    ]
    view = prompt(permission_classes=[AllowAny], get=lambda self, request: Response(["Hi"]))
    mount(path("p/", view.as_view()), PERMISSION_CLASSES=[AllowAny])
    anyone = Agent()
    for typed in ("a", "b"):
        assert values(complete(anyone, value=typed)) == [f"{typed} for AnonymousUser"]
        (message,) = anyone.result("prompts/get", {"name": "p"})["messages"]
        assert message["content"]["text"] == "Hi"


def test_completion_never_asks_a_question(mount, reader):
    def asking(request, typed):
        return get_context(request).elicit("Who?", Name)

    mount(path("p/", prompt(asking).as_view()))
    assert values(complete(Agent(reader, capabilities={"elicitation": {}}))) == []

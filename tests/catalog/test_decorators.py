from functools import reduce
from itertools import permutations

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import path
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action, api_view, permission_classes
from rest_framework.response import Response

from django_mcp import describe_prompt, describe_route
from tests.support.views import call, handler, routed, tools, view_class, viewset


def decorated(function, decorators):
    return reduce(lambda inner, decorator: decorator(inner), decorators, function)


@pytest.mark.parametrize("order", list(permutations(range(4))))
def test_it_goes_above_or_below_the_decorators_of_an_action(mount, order):
    def ping(self, request):
        return Response("pong")

    decorators = [
        describe_route(name="ping"),
        action(detail=False),
        extend_schema(),
        method_decorator(never_cache),
    ]
    ping = decorated(ping, [decorators[index] for index in order])
    mount(*routed(viewset(ping=ping)), EXPOSE="described")
    assert list(tools()) == ["ping"]
    assert call("ping") == "pong"


@pytest.mark.parametrize("place", range(5))
def test_it_goes_above_or_below_the_decorators_of_a_function_view(mount, place):
    decorators = [permission_classes([]), api_view(), extend_schema(), never_cache]
    decorators.insert(place, describe_route(name="ping"))
    mount(path("it/", decorated(lambda request: Response("pong"), decorators)), EXPOSE="described")
    assert call("ping") == "pong"


def test_it_needs_no_parentheses_and_returns_the_very_view():
    cls = view_class()
    assert describe_route(cls) is cls


def test_it_can_mark_one_mounting_of_a_view_in_the_urlconf(mount):
    cls = view_class()
    mount(path("a/", describe_route()(cls.as_view())), path("b/", cls.as_view()))
    assert list(tools()) == ["get_a"]


@pytest.mark.parametrize(
    "mark_list",
    [
        extend_schema_view(list=describe_route(name="mine")),
        method_decorator(describe_route(name="mine"), name="list"),
    ],
)
def test_it_can_mark_an_inherited_handler_without_marking_the_base(mount, mark_list):
    base = viewset()
    mount(*routed(base, "base"), *routed(mark_list(type("Child", (base,), {})), "child"))
    assert list(tools()) == ["mine"]
    assert call("mine")["path"] == "/child/"


def test_the_nearest_mark_wins_field_by_field(mount):
    base = describe_route(prefix="base", title="Base", open_world=True)(
        viewset(list=describe_route(title="Handler")(handler()))
    )
    mount(*routed(describe_route(prefix="child", title="Child")(type("Child", (base,), {}))))
    found = {n: (t["title"], t["annotations"]["openWorldHint"]) for n, t in tools().items()}
    assert found["child_list"] == ("Handler", True)
    assert found["child_create"] == ("Child", True)


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ([{"actions": ["list", "create"]}], ["get_notes", "post_notes"]),
        ([{"methods": ["get"]}], ["get_notes", "get_notes__id"]),
        ([{"actions": ["list", "create"], "methods": ["POST"]}], ["post_notes"]),
        ([{"actions": []}], []),
        ([{}, {"exclude": True, "methods": ["GET", "POST"]}], ["delete_notes__id"]),
    ],
)
@pytest.mark.parametrize("expose", ["annotated", "all"])
def test_actions_and_methods_say_which_handlers_count(mount, marks, expected, expose):
    notes = decorated(viewset(), [describe_route(**options) for options in marks])
    mount(*routed(notes), EXPOSE=expose)
    assert list(tools()) == expected


def test_a_marked_handler_counts_though_its_class_does_not_list_it(mount):
    notes = viewset(create=describe_route()(handler()))
    mount(*routed(describe_route(actions=["list"])(notes)))
    assert list(tools()) == ["get_notes", "post_notes"]


def test_such_a_handler_takes_its_classs_prefix_and_nothing_else(mount):
    notes = viewset(create=describe_route()(handler()))
    mount(*routed(describe_route(prefix="note", actions=["list"], read_only=True)(notes)))
    reads = {name: tool["annotations"]["readOnlyHint"] for name, tool in tools().items()}
    assert reads == {"note_list": True, "note_create": False}


def test_so_does_a_prompt_which_stays_no_tool(mount, agent):
    notes = viewset(retrieve=describe_prompt("review")(handler()))
    mount(*routed(describe_route(prefix="note", actions=["list"])(notes)), EXPOSE="all")
    assert [prompt["name"] for prompt in agent.result("prompts/list")["prompts"]] == ["note_review"]
    assert list(tools()) == ["note_list"]


def test_a_subclass_that_adds_a_prefix_does_not_widen_its_parents_choice(mount):
    base = describe_route(actions=["list"])(viewset())
    mount(*routed(describe_route(prefix="note")(type("Child", (base,), {}))))
    assert list(tools()) == ["note_list"]


def test_only_exclude_false_reopens_a_handler_of_an_excluded_class(mount):
    notes = viewset(
        list=describe_route(exclude=False)(handler()), create=describe_route()(handler())
    )
    mount(*routed(describe_route(exclude=True)(notes)), EXPOSE="all")
    assert list(tools()) == ["get_notes"]


def test_each_method_of_one_handler_can_have_its_own_mark(mount):
    @describe_route(name="read_tags", methods=["GET"])
    @describe_route(name="add_tag", methods=["POST"])
    @action(detail=False, methods=["get", "post", "delete"])
    def tags(self, request):
        return Response(request.method)

    mount(*routed(viewset(tags=tags)))
    assert {name: call(name) for name in tools()} == {"read_tags": "GET", "add_tag": "POST"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"nmae": "x"}, "no option 'nmae'.*'name'"),
        ({"name": "has space"}, "name"),
        ({"name": "x" * 65}, "name"),
        ({"name": "line\n"}, "name"),
        ({"prefix": ""}, "prefix"),
        ({"summary": 5}, "summary must be text"),
        ({"tags": "billing"}, "tags"),
        ({"methods": "GET"}, "methods"),
        ({"methods": ["HEAD"]}, "methods"),
        ({"read_only": "yes"}, "read_only"),
        ({"arguments": "deep"}, "arguments"),
        ({"body": dict}, "body must be a serializer"),
        ({"body": {"type": "text"}}, "valid JSON Schema"),
        ({"query": {"type": "array"}}, "query must be"),
        ({"query": serializers.Serializer(many=True)}, "query must be"),
        ({"output": {"type": "object"}}, "output must be"),
        ({"headers": ["Authorization"]}, "Authorization"),
        ({"headers": ["X_Forwarded_For"]}, "X_Forwarded_For"),
    ],
)
def test_a_bad_value_raises_at_import(options, message):
    with pytest.raises(ImproperlyConfigured, match=message):
        describe_route(**options)


def test_a_name_given_without_its_keyword_raises_at_import():
    with pytest.raises(ImproperlyConfigured, match="by keyword"):
        describe_route("publish")


def test_a_misspelt_action_raises_at_import():
    with pytest.raises(ImproperlyConfigured, match=r"no action 'destory'.*'destroy'"):
        describe_route(exclude=True, actions=["destory"])(viewset())

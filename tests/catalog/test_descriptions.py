import pytest
from django.urls import path
from django.utils import translation
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view

from django_mcp import describe_route
from tests.support.views import handler, routed, tools, view, view_class, viewset

INDENTED = """
    First.

    Second.
    """


@pytest.mark.parametrize(
    ("get", "expected"),
    [
        (handler(), "GET /it/"),
        (handler(INDENTED), "First.\n\nSecond."),
        (describe_route(summary="Sum", description="Long.")(handler("Doc.")), "Sum\n\nLong."),
        (describe_route(description=INDENTED)(handler()), "First.\n\nSecond."),
        (extend_schema(summary="Sum")(handler("Doc.")), "Sum\n\nDoc."),
        (extend_schema(description=INDENTED)(handler()), "First.\n\nSecond."),
        (extend_schema(summary="Same", description="Same")(handler()), "Same"),
        (extend_schema(operation={"summary": "Written"})(handler()), "Written"),
        (extend_schema(deprecated=True)(handler("Doc.")), "Doc.\n\nDeprecated."),
        (describe_route(summary="Ours")(extend_schema(summary="Theirs")(handler())), "Ours"),
    ],
)
def test_the_description_is_the_summary_and_the_description(mount, get, expected):
    mount(path("it/", view(get=get)), EXPOSE="all")
    assert tools()["get_it"]["description"] == expected


def test_a_function_view_is_described_by_its_docstring(mount):
    @api_view()
    def ping(request):
        """Say pong."""

    mount(path("ping/", ping), EXPOSE="all")
    assert tools()["get_ping"]["description"] == "Say pong."


def test_an_action_with_only_its_class_docstring_says_its_route_first(mount):
    mount(*routed(viewset(__doc__="Your notes.", create=handler("Write one."))), EXPOSE="all")
    assert [tool["description"] for tool in tools().values()] == [
        "GET /notes/\n\nYour notes.",
        "Write one.",
        "GET /notes/{id}/\n\nYour notes.",
        "DELETE /notes/{id}/\n\nYour notes.",
    ]


def test_views_that_inherit_one_handler_do_not_read_alike(mount):
    base = view_class(get=handler("List the notes on an object."))
    mount(*(path(f"{name}/", type(name, (base,), {}).as_view()) for name in "ab"), EXPOSE="all")
    assert tools()["get_b"]["description"] == "GET /b/\n\nList the notes on an object."


def test_lazy_text_is_in_the_language_of_the_project_whoever_asks_first(mount):
    yes = gettext_lazy("Yes")
    get = describe_route(title=yes, summary=yes)(
        extend_schema(description=gettext_lazy("No"))(handler())
    )
    mount(path("it/", view(get=get)))
    with translation.override("de"):
        assert str(yes) == "Ja"
        tool = tools()["get_it"]
    assert (tool["title"], tool["description"]) == ("Yes", "Yes\n\nNo")


@pytest.mark.parametrize(
    ("method", "options", "expected"),
    [
        ("get", {}, {"readOnly", "idempotent"}),
        ("post", {}, set()),
        ("put", {}, {"destructive", "idempotent"}),
        ("patch", {}, {"destructive"}),
        ("delete", {}, {"destructive", "idempotent"}),
        ("get", {"read_only": False}, set()),
        ("post", {"read_only": True}, {"readOnly", "idempotent"}),
        ("post", {"destructive": True, "open_world": True}, {"destructive", "openWorld"}),
        ("delete", {"destructive": False, "idempotent": False}, set()),
    ],
)
def test_hints_follow_the_method_unless_they_are_given(mount, method, options, expected):
    mount(path("it/", view(**{method: describe_route(**options)(handler())})))
    hints = tools()[f"{method}_it"]["annotations"]
    kinds = ("readOnly", "destructive", "idempotent", "openWorld")
    assert hints == {f"{kind}Hint": kind in expected for kind in kinds}

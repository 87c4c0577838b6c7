import pytest
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import IsAdminUser
from rest_framework.response import Response

from django_mcp import ContentResponse, blocks, describe_prompt


class Review(serializers.Serializer):
    tone = serializers.CharField(max_length=5)
    words = serializers.IntegerField(required=False, help_text="How long.")


@describe_prompt("review_book", title="Review a book", query=Review)
@api_view(["GET"])
def review(request, pk):
    """Ask for a review."""
    return Response(f"Review book {pk}: {request.query_params.urlencode()}")


def said(text, role="user"):
    return {"role": role, "content": {"type": "text", "text": text}}


def get(agent, name, **arguments):
    return agent.rpc("prompts/get", {"name": name, "arguments": arguments})


def answering(response):
    return path("p/", describe_prompt("p")(api_view(["GET"])(lambda request: response)))


@pytest.fixture
def reviews(mount):
    mount(path("books/<int:pk>/review/", review), EXPOSE="all")


def test_a_prompt_is_listed_with_its_arguments_and_is_no_tool(reviews, agent):
    assert agent.result("prompts/list")["prompts"] == [
        {
            "name": "review_book",
            "title": "Review a book",
            "description": "Ask for a review.",
            "arguments": [
                {"name": "id", "required": True},
                {"name": "tone", "required": True},
                {"name": "words", "required": False, "description": "How long."},
            ],
        }
    ]
    assert agent.list_tools() == {}


@pytest.mark.parametrize(("words", "query"), [("50", "tone=kind&words=50"), ("", "tone=kind")])
def test_arguments_come_as_text_and_a_blank_one_is_left_out(reviews, agent, words, query):
    result = get(agent, "review_book", id="7", tone="kind", words=words)["result"]
    assert result["messages"] == [said(f"Review book 7: {query}")]


@pytest.mark.parametrize(
    ("name", "arguments", "named"),
    [
        ("review_book", {"id": "7"}, "tone"),
        ("review_book", {"id": "7", "tone": "far too rude"}, "tone"),
        ("review_book", {"id": "7", "tone": "kind", "wrods": "5"}, "words"),
        ("review_bok", {}, "review_book"),
    ],
)
def test_a_mistake_is_invalid_params_and_is_named(reviews, agent, name, arguments, named):
    error = get(agent, name, **arguments)["error"]
    assert error["code"] == -32602
    assert named in error["message"]


TALK = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": ["A", "B"]}]
HEARD = [said("Hi"), said("A", "assistant"), said("B", "assistant")]
IMAGE = blocks.image(b"1", "image/png")


@pytest.mark.parametrize(
    ("response", "messages"),
    [
        (Response("Hi"), [said("Hi")]),
        (HttpResponse("Hi", content_type="text/plain"), [said("Hi")]),
        (Response(TALK), HEARD),
        (Response({"messages": TALK}), HEARD),
        (ContentResponse("Hi", IMAGE), [said("Hi"), {"role": "user", "content": IMAGE}]),
    ],
)
def test_each_form_of_answer_becomes_messages(mount, agent, response, messages):
    mount(answering(response))
    assert get(agent, "p")["result"]["messages"] == messages


@pytest.mark.parametrize("data", [{"secret": 1}, [{"role": "system", "content": "Hi"}], [7]])
def test_an_answer_that_is_no_prompt_is_logged_and_not_passed_on(mount, agent, caplog, data):
    mount(answering(Response(data)))
    error = get(agent, "p")["error"]
    assert error == {"code": -32603, "message": "Internal error. The server's log has the cause."}
    assert "did not return a prompt" in caplog.text


def test_the_views_permissions_apply(mount, agent):
    view = api_view(["GET"])(permission_classes([IsAdminUser])(lambda request: Response("Hi")))
    mount(path("p/", describe_prompt("p")(view)))
    error = get(agent, "p")["error"]
    assert (error["code"], error["data"]["status"]) == (-32602, 403)


def test_one_broken_prompt_does_not_cost_the_others(mount, agent):
    class Broken(serializers.Serializer):
        def get_fields(self):
            raise RuntimeError

    broken = extend_schema(parameters=[Broken])(api_view(["GET"])(lambda request: Response("")))
    mount(path("broken/", describe_prompt("broken")(broken)), answering(Response("Hi")))
    assert [prompt["name"] for prompt in agent.result("prompts/list")["prompts"]] == ["p"]


def test_a_bad_name_raises_at_import():
    with pytest.raises(ImproperlyConfigured, match="name"):
        describe_prompt("two words")

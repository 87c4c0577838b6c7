import pytest
from django.urls import path
from rest_framework import generics
from rest_framework.decorators import api_view
from rest_framework.response import Response

from django_mcp import (
    ContentResponse,
    blocks,
    describe_prompt,
    describe_resource,
    describe_route,
    get_context,
)
from django_mcp.permissions import IsMCPCall
from testproject.library.models import Book
from testproject.library.serializers import BookSerializer
from tests.support.agent import CLIENT_INFO, Agent, data_of


def test_a_view_learns_what_kind_of_call_it_serves(mount, agent):
    seen = []

    @describe_route(name="as_tool")
    @describe_resource("x://{word}", name="as_resource")
    @describe_prompt("as_prompt")
    @api_view(["GET"])
    def view(request, word):
        context = get_context(request)
        context.progress(1, 2, "Nobody is listening.")
        facts = context.kind, context.name, context.uri, context.arguments, context.client
        seen.append((bool(context), context.cancelled, *facts))
        return Response("Hi")

    mount(path("words/<word>/", view))
    arguments = {"word": "a"}
    agent.call("as_tool", arguments)
    agent.result("resources/read", {"uri": "x://a"})
    agent.result("prompts/get", {"name": "as_prompt", "arguments": arguments})
    agent.client.get("/words/a/", headers=agent.headers)
    assert seen == [
        (True, False, "tool", "as_tool", None, arguments, CLIENT_INFO),
        (True, False, "resource", "as_resource", "x://a", arguments, CLIENT_INFO),
        (True, False, "prompt", "as_prompt", None, arguments, CLIENT_INFO),
        (False, False, None, None, None, {}, {}),
    ]


@pytest.mark.parametrize(("permission", "for_agents"), [(IsMCPCall, True), (~IsMCPCall, False)])
def test_is_mcp_call_opens_a_view_to_one_side(mount, agent, book, permission, for_agents):
    @describe_route(name="book")
    class BookView(generics.RetrieveAPIView):
        queryset = Book.objects.all()
        serializer_class = BookSerializer
        permission_classes = [permission]

    mount(path("books/<int:pk>/", BookView.as_view()))
    posing = agent.headers_for(agent.message("tools/call"))
    status = agent.client.get(f"/books/{book.pk}/", headers=posing).status_code
    assert status == (403 if for_agents else 200)
    assert agent.call("book", {"id": book.pk}).get("isError", False) is not for_agents


CONTENT = [blocks.text("Hi"), blocks.audio(b"1", "audio/wav"), blocks.link("x://a", "A")]


@pytest.fixture
def mixed(mount):
    view = api_view(["GET"])(lambda request: ContentResponse("Hi", CONTENT[1:]))
    mount(path("mixed/", describe_route(name="mixed")(view)))


def test_a_content_response_is_its_blocks(mixed, agent):
    assert agent.call("mixed")["content"] == CONTENT
    assert agent.client.get("/mixed/", headers=agent.headers).json() == {"content": CONTENT}


def test_an_old_client_gets_only_blocks_that_it_knows(mixed, reader):
    content = Agent(reader, revision="2024-11-05").call("mixed")["content"]
    assert [block["type"] for block in content] == ["text", "resource", "text"]


def test_json_that_merely_looks_like_blocks_stays_json(mount, agent):
    view = api_view(["GET"])(lambda request: Response({"content": CONTENT}))
    mount(path("a/", describe_route(name="a")(view)))
    assert data_of(agent.call("a")) == {"content": CONTENT}


def test_a_malformed_block_is_refused_in_the_view():
    with pytest.raises(ValueError, match="content block"):
        ContentResponse({"type": "image", "data": b"raw"})

"""Pages as projects write them: other envelopes, other links, other names, or none at all."""

import pytest
from django.http import JsonResponse
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from tests.results.listings import Cursored, Limited, Numbered, enveloped, listing, numbered
from tests.results.reading import follow, ids_from, report_of
from tests.support.agent import data_of

FACETS = [{"facet": "f" * 30}] * 12


def taking(*names):
    return {"type": "object", "properties": {name: {"type": "integer"} for name in names}}


@pytest.mark.parametrize("base", [Numbered, Limited, Cursored])
@pytest.mark.parametrize(
    ("envelope", "path"),
    [
        (lambda rows: {"data": {"results": rows}, "warnings": []}, "data results"),
        (lambda rows: {"ok": True, "Body": {"Page": {"Items": rows}}}, "Body Page Items"),
        (lambda rows: {"_embedded": {"books": rows}}, "_embedded books"),
        (lambda rows: {"id": "request-1", "results": rows}, "results"),
        (lambda rows: {"facets": FACETS, "books": rows}, "books"),
        (lambda rows: {"pages": list(range(200)), "books": rows}, "books"),
        (lambda rows: {"data": [{"about": "the list"}], "books": rows}, "books"),
    ],
)
def test_the_rows_of_a_paginator_are_found_wherever_they_are(serve, agent, base, envelope, path):
    rows = numbered(17, 200)
    serve(listing(rows, enveloped(envelope, base)), 1200)

    def walk(arguments):
        for _, data in follow(agent, arguments, 1200):
            for key in path.split():
                data = data[key]
            yield from data

    assert list(walk({})) == rows
    assert list(walk({"_fields": ["id"]})) == [{"id": number} for number in range(17)]


class GivesNumbers(Numbered):
    page_query_param = "leaf"

    def get_next_link(self):
        return self.page.next_page_number() if self.page.has_next() else None


class GivesFlags(Numbered):
    def get_next_link(self):
        return self.page.has_next()


class GivesTokens(Cursored):
    cursor_query_param = "c"

    def encode_cursor(self, cursor):
        return super().encode_cursor(cursor).partition("?c=")[2]


class LinksToTheShop(Numbered):
    def get_next_link(self):
        link = super().get_next_link()
        return link and link.replace("testserver/it/", "shop.example/catalogue/")


@pytest.mark.parametrize("paginator", [GivesNumbers, GivesFlags, GivesTokens, LinksToTheShop])
def test_a_paginator_is_followed_whatever_it_gives_for_a_link(serve, agent, paginator):
    serve(listing(numbered(20), paginator))

    assert ids_from(agent) == list(range(20))


@pytest.mark.parametrize(
    ("envelope", "parameter", "value"),
    [
        ({"next": True}, "page", 2),
        ({"hasNextPage": True}, "page_number", 2),
        ({"count": 1, "page_count": 3}, "page", 2),
        ({"total_items": 3}, "p", 2),
        ({"skip": 4, "total": 9}, "skip", 5),
        ({"next": 8}, "offset", 8),
        ({"next_after": 8}, "after", 8),
        ({"nextPageToken": 8}, "page_token", 8),
        ({"metadata": {"pagination": {"next": "/it/?page=2"}}}, "page", 2),
    ],
)
def test_other_names_lead_on(answer, agent, envelope, parameter, value):
    answer({"items": [{"id": 1}], **envelope}, query=taking(parameter))

    assert data_of(agent.call("it"))["_mcp"] == {"next": {parameter: value}}


def sliced(total, counted=False):
    def respond(request):
        size = int(request.GET.get("limit", 10))
        start = int(request.GET.get("offset", size * (int(request.GET.get("page", 1)) - 1)))
        headers = {"X-Total-Count": str(total)} if counted else {}
        return Response(numbered(total)[start : start + size], headers=headers)

    return respond


@pytest.mark.parametrize("arguments", [{}, {"limit": 7}])
@pytest.mark.parametrize("position", ["page", "offset"])
@pytest.mark.parametrize("counted", [False, True])
def test_a_bare_array_that_is_paged_by_hand_is_walked(answer, agent, counted, position, arguments):
    requests = answer(sliced(23, counted), query=taking(position, "limit"))

    assert ids_from(agent, arguments) == list(range(23))
    assert len(requests) == (4 if arguments else 3)
    assert ("note" in report_of(data_of(agent.call("it")))) != counted


def test_a_paginator_that_the_view_ignores_leads_nowhere(serve, agent):
    class Everything(listing([])):
        def list(self, request):
            return Response(numbered(10))

    serve(Everything)

    assert data_of(agent.call("it", {"page_size": 10})) == numbered(10)


def test_a_page_that_may_be_the_last_says_so(answer, agent):
    answer({"total": 25, "items": numbered(5)}, query=taking("page"))

    assert "this was the last" in data_of(agent.call("it", {"page": 3}))["_mcp"]["note"]


def test_rows_with_nan_are_still_rows(answer, agent):
    rows = [{"id": n, "mean": float("nan"), "text": 'a "NaN" ' * 20} for n in range(9)]
    answer(lambda request: JsonResponse({"results": rows}), 700)

    assert ids_from(agent, cap=700) == ids_from(agent, {"_fields": ["id"]}) == list(range(9))
    assert data_of(agent.call("it"))["results"][0] == rows[0] | {"mean": "NaN"}


def test_a_search_by_post_that_is_cut_says_what_to_do(answer, agent):
    answer(numbered(90, 80), 1000, method="post", read_only=True)

    assert "ask for less" in data_of(agent.call("it"))["_mcp"]["note"]


def test_an_answer_with_nan_keeps_to_its_output_schema(answer, agent):
    class Mean(serializers.Serializer):
        size = serializers.IntegerField()

    answer(lambda request: JsonResponse({"size": 0, "mean": float("nan")}), output=Mean)

    assert agent.call("it")["structuredContent"] == {"size": 0, "mean": "NaN"}


def paginated(paginator_class, request):
    paginator = paginator_class()
    return paginator.get_paginated_response(paginator.paginate_queryset(numbered(20), request))


def test_a_paginator_that_a_view_hands_to_a_helper_is_followed(serve, agent):
    class Selection(APIView):
        class Pagination(Limited):
            pass

        def get(self, request):
            return paginated(self.Pagination, request)

    serve(Selection)

    assert ids_from(agent) == list(range(20))

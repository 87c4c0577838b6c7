"""Whatever refuses a request refuses the call."""

from functools import wraps

import pytest
from django.http import JsonResponse
from django.urls import path
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.filters import BaseFilterBackend
from rest_framework.permissions import IsAdminUser
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.throttling import SimpleRateThrottle, UserRateThrottle

from testproject.library.models import Author, Loan, Review
from testproject.library.serializers import LoanSerializer
from tests.dispatch.both_ways import Visitor, view_of, who
from tests.support.agent import error_of


class OwnRows(BaseFilterBackend):
    def filter_queryset(self, request, queryset, view):
        return queryset.filter(borrower=request.user)


class Loans(viewsets.ModelViewSet):
    queryset = Loan.objects.all()
    serializer_class = LoanSerializer
    filter_backends = [OwnRows]
    pagination_class = None
    http_method_names = ["get", "post"]

    @action(detail=False, permission_classes=[IsAdminUser])
    def total(self, request):
        return Response({"total": Loan.objects.count()})


@pytest.fixture
def loans(mount):
    router = SimpleRouter()
    router.register("loans", Loans)
    mount(*router.urls, EXPOSE="all")


def test_an_actions_own_permissions_apply(loans, reader, librarian):
    assert Visitor(reader).same("GET", "/loans/total/").status == 403
    assert Visitor(librarian).same("GET", "/loans/total/") == (200, {"total": 0})


def test_permissions_given_to_as_view_apply(serve, reader, librarian):
    serve(who, permission_classes=[IsAdminUser])
    assert Visitor(reader).same("GET", "/probe/").status == 403
    assert Visitor(librarian).same("GET", "/probe/") == (200, {"user": "librarian"})


def test_a_decorator_in_the_urlconf_applies(mount, reader):
    def members_only(view):
        @wraps(view)
        def guarded(request):
            if "X-Member" not in request.headers:
                return JsonResponse({"detail": "Members only."}, status=402)
            return view(request)

        return guarded

    mount(path("probe/", members_only(view_of(who))), EXPOSE="all")
    assert Visitor(reader).same("GET", "/probe/") == (402, {"detail": "Members only."})
    assert Visitor(reader, headers={"X-Member": "1"}).same("GET", "/probe/").status == 200


def test_a_filter_backend_scopes_rows(loans, reader, neighbour, book):
    own, other = (book.loans.create(borrower=user) for user in (reader, neighbour))
    visitor = Visitor(reader)
    assert [row["id"] for row in visitor.tool("get_loans").data] == [own.pk]
    assert visitor.same("GET", f"/loans/{own.pk}/", "get_loans__id", {"id": own.pk}).status == 200
    hidden = visitor.same("GET", f"/loans/{other.pk}/", "get_loans__id", {"id": other.pk})
    assert hidden.status == 404


def test_a_method_that_the_view_turns_off_is_no_tool(loans, agent):
    assert "get_loans__id" in agent.list_tools()
    assert "delete_loans__id" not in agent.list_tools()
    reply = agent.rpc("tools/call", {"name": "delete_loans__id", "arguments": {"id": 1}})
    assert reply["error"]["code"] == -32602


def test_model_permissions_apply(reader, librarian):
    body = {"name": "Bram Stoker"}
    assert Visitor(reader).same("POST", "/api/authors/", "author_create", body=body).status == 403
    assert not Author.objects.exists()
    assert Visitor(librarian).tool("author_create", body).data["name"] == "Bram Stoker"


def test_object_permissions_apply(reader, neighbour, book):
    review = Review.objects.create(book=book, reviewer=neighbour, rating=5)
    change = ("PATCH", f"/api/reviews/{review.pk}/", "review_partial_update", {"id": review.pk})
    assert Visitor(reader).same(*change, body={"rating": 1}).status == 403
    assert Review.objects.get().rating == 5
    assert Visitor(neighbour).same(*change, body={"rating": 2}).data["rating"] == 2


class TwiceForEachUser(UserRateThrottle):
    rate = "2/minute"


class TwiceForEachAddress(SimpleRateThrottle):
    rate = "2/minute"

    def get_cache_key(self, request, view):
        return f"address:{self.get_ident(request)}"


def test_a_throttle_lets_as_many_calls_through_as_requests(serve, reader, neighbour):
    serve(who, throttle_classes=[TwiceForEachUser])
    calls, requests = Visitor(reader), Visitor(neighbour)
    assert [calls.tool("get_probe").status for _ in range(3)] == [200, 200, 429]
    assert [requests.http("GET", "/probe/").status for _ in range(3)] == [200, 200, 429]
    assert 0 < error_of(calls.agent.call("get_probe"))["retry_after"] <= 60


def test_calls_and_requests_share_one_quota(serve, reader):
    serve(who, throttle_classes=[TwiceForEachUser])
    visitor = Visitor(reader)
    assert visitor.same("GET", "/probe/").status == 200
    assert visitor.tool("get_probe").status == visitor.http("GET", "/probe/").status == 429


@pytest.mark.parametrize("key", ["REMOTE_ADDR", "HTTP_X_FORWARDED_FOR"])
def test_each_address_has_a_quota_of_its_own(serve, reader, key):
    serve(who, throttle_classes=[TwiceForEachAddress])
    for address in ("192.0.2.1", "192.0.2.2"):
        visitor = Visitor(reader, **{key: address})
        assert [visitor.tool("get_probe").status for _ in range(3)] == [200, 200, 429]
        assert visitor.http("GET", "/probe/").status == 429

"""An API that is all under one tenant, runs words together, and has no docstrings."""

import pytest
from django.urls import include, path
from rest_framework.decorators import action
from rest_framework.routers import SimpleRouter

from testproject.library.models import Loan
from tests.search.shop import Things, found


class GiftCardViewSet(Things):
    notes = None

    @action(detail=True, methods=["post"])
    def transact(self, request, pk): ...

    @action(detail=True, methods=["post"])
    def resend(self, request, pk): ...

    @action(detail=False, methods=["post"])
    def batch_create(self, request): ...

    @action(detail=True, methods=["post"], url_path="ps")
    def add_greeting(self, request, pk): ...


class Circulation(Things):
    queryset = Loan.objects.all()


class PledgeViewSet(Things):
    notes = None


@pytest.fixture(autouse=True)
def tenant(mount):
    router = SimpleRouter()
    router.register("giftcards", GiftCardViewSet, basename="giftcard")
    router.register("circ", Circulation, basename="circ")
    router.register("iou", PledgeViewSet, basename="iou")
    router.register("submissions", Things, basename="submission")
    routes = path("api/shops/<shop>/", include(router.urls))
    me = path("api/me/", Things.as_view({"get": "list"}))
    mount(routes, me, EXPOSE="all", CATALOG="search")


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("delete a card", "delete_api_shops__shop_giftcards__id"),
        ("delete a giftcard", "delete_api_shops__shop_giftcards__id"),
        ("create 50 gift cards at once", "post_api_shops__shop_giftcards_batch_create"),
        ("create a gift card", "post_api_shops__shop_giftcards"),
        ("send a gift card again", "post_api_shops__shop_giftcards__id_resend"),
        ("list the loans", "get_api_shops__shop_circ"),
        ("show the pledges", "get_api_shops__shop_iou"),
        ("what has been submitted?", "get_api_shops__shop_submissions"),
        ("write a greeting", "post_api_shops__shop_giftcards__id_ps"),
        ("submit something", "post_api_shops__shop_submissions"),
        ("who am I?", "get_api_me"),
    ],
)
def test_the_names_of_views_and_models_explain_a_path(agent, query, best):
    assert found(agent, query)[0] == best


def test_an_unknown_verb_brings_up_the_actions_of_the_thing(agent):
    assert "post_api_shops__shop_giftcards__id_transact" in found(agent, "top up a gift card")


def test_the_areas_name_the_collections_under_a_tenant(agent):
    description = agent.list_tools()["search_tools"]["description"]
    assert "shops (iou, circ, submissions, giftcards)" in description

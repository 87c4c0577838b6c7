import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.urls import path
from rest_framework.views import APIView

from django_mcp import Server, describe_route
from tests.search.shop import Things, found, shop_urls
from tests.support.agent import data_of, error_of


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("customers", "get_api_customers"),
        ("which customers do we have?", "get_api_customers"),
        ("what did the customer change?", "get_api_customers"),
        ("add a customer", "post_api_customers"),
        ("set up a warehouse", "post_api_warehouses"),
        ("How do I remove a customer?", "delete_api_customers__id"),
        ("deleting coupons", "delete_api_coupons__id"),
        ("get rid of a coupon", "delete_api_coupons__id"),
        ("rename a customer group", "patch_api_customer_groups__id"),
        ("cancel a coupon", "delete_api_coupons__id"),
        ("unbook a courier", "delete_api_couriers__id"),
        ("replace a courier", "put_api_couriers__id"),
        ("change a nickname", "patch_api_customers__id"),
        ("show the invoices of a customer", "get_api_invoices"),
        ("leave a note on an invoice", "post_api_invoices__id_notes"),
        ("comment on an invoice", "get_api_invoices__id_notes"),
        ("abort an invoice", "post_api_invoices__id_cancel"),
        ("call the invoice off", "post_api_invoices__id_cancel"),
        ("please call the invoice off", "post_api_invoices__id_cancel"),
        ("revoid an invoice", "post_api_invoices__id_void"),
        ("add someone's nickname", "post_api_customers"),
        ("take a coupon away", "delete_api_coupons__id"),
        ("a hopeless debt", "post_api_invoices__id_void"),
        ("add a policy", "post_api_policies"),
        ("add a status", "post_api_statuses"),
        ("add a repo", "post_api_repositories"),
        ("add a web hook", "post_api_webhooks"),
        ("add a hook", "post_api_webhooks"),
        ("add a voucher", "post_api_coupons"),
        ("list the vouchers", "get_api_coupons"),
        ("add a PO", "post_api_purchase_orders"),
        ("createPurchaseOrder", "post_api_purchase_orders"),
        ("put_api_taxes__id", "put_api_taxes__id"),
        ("PUT /api/taxes/{id}/", "put_api_taxes__id"),
    ],
)
def test_plain_words_find_the_right_tool_first(shop, agent, query, best):
    assert found(agent, query)[0] == best


def test_a_write_to_a_whole_collection_leads_only_when_several_are_meant(mount, agent):
    bulk = path("api/taxes/", Things.as_view({"delete": "destroy"}))
    mount(bulk, shop_urls(), EXPOSE="all")
    assert found(agent, "delete a tax")[0] == "delete_api_taxes__id"
    assert found(agent, "delete several taxes")[0] == "delete_api_taxes"


def test_a_verb_that_ends_a_path_is_done_to_the_segment_before_it(mount, agent):
    class Apply(APIView):
        def post(self, request, pk): ...

    mount(shop_urls(), path("api/invoices/<pk>/coupons/apply/", Apply.as_view()), EXPOSE="all")
    assert "post_api_invoices__id_coupons_apply" in found(agent, "redeem a coupon", limit=3)


def test_tools_that_do_the_same_make_way_for_another_guess(shop, agent):
    assert {name.split("_")[0] for name in found(agent, "notes")} == {"get", "post"}


def test_declared_names_titles_and_tags_are_searched_in_any_script(mount, agent):
    @describe_route(name="ping", title="Vérifier", tags=["Мониторинг"])
    class Health(APIView):
        def get(self, request): ...

    mount(shop_urls(), path("x/", Health.as_view()), EXPOSE="all")
    for query in ("ping", "verifier", "мониторинг"):
        assert found(agent, query) == ["ping"]


def test_a_match_says_enough_to_choose_by(library, agent):
    assert data_of(agent.call("search_tools", {"query": "borrow a book"}))["tools"][0] == {
        "name": "book_borrow",
        "description": "POST /api/books/{id}/borrow/: Borrow a copy of a book for three weeks",
        "read_only": False,
    }


@pytest.mark.parametrize(
    "query",
    [
        '"coupons',
        "coupons*",
        "NOT coupons",
        "coupons AND",
        "NEAR(coupons",
        "subject:coupons",
        "-coupons ^",
        "coupons'); --",
        "coupons\x00",
        "🎟 ＣＯＵＰＯＮＳ",  # noqa: RUF001
    ],
)
def test_a_query_is_only_ever_text(shop, agent, query):
    assert found(agent, query)[0] == "get_api_coupons"


@pytest.mark.parametrize("query", ["zebra", "???", " ", "the"])
def test_no_match_says_what_to_try(shop, agent, query):
    answer = data_of(agent.call("search_tools", {"query": query}))
    assert answer["tools"] == []
    assert "other words" in answer["_mcp"]["note"]


@pytest.mark.parametrize(
    ("limit", "count"), [(2, 2), ("3", 3), (7.0, 7), (None, 5), ("null", 5), ("", 5), (0, 5)]
)
def test_the_limit_is_taken_as_clients_send_it(shop, agent, limit, count):
    assert len(found(agent, "customers", limit=limit)) == count


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({}, "query"),
        ({"query": ""}, "query"),
        ({"query": ["a"]}, "query"),
        ({"query": "a" * 1001}, "1000"),
        ({"query": "a", "limit": 51}, "50"),
        ({"query": "a", "limit": "many"}, "limit"),
        ({"q": "a"}, "'q'"),
    ],
)
def test_bad_arguments_are_named(shop, agent, arguments, named):
    error = error_of(agent.call("search_tools", arguments))
    assert error["status"] == 400
    assert named in error["error"]


def test_matches_beyond_the_cap_are_left_out_and_that_is_said(mount, agent):
    mount(shop_urls(), EXPOSE="all", MAX_RESULT_BYTES=500)
    result = agent.call("search_tools", {"query": "customers", "limit": 50})
    assert len(result["content"][0]["text"].encode()) <= 500
    assert data_of(result)["tools"][0]["name"] == "get_api_customers"
    assert "left out" in data_of(result)["_mcp"]["note"]


def best_for(server, query):
    result = server.call_tool("search_tools", {"query": query})
    return result["structuredContent"]["tools"][0]["name"]


def test_threads_share_the_index_from_the_first_search_on(shop):
    server, nouns = Server(), ["coupons", "taxes", "couriers", "policies"] * 25
    # A new word each time, so that every search reaches SQLite.
    queries = [f"{noun} word{number}" for number, noun in enumerate(nouns)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda query: best_for(server, query), queries))
    assert answers == [f"get_api_{noun}" for noun in nouns]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_can_search_after_its_parent_has(shop):
    server = Server()
    assert best_for(server, "coupons") == "get_api_coupons"
    if (child := os.fork()) == 0:
        try:
            os._exit(best_for(server, "taxes") != "get_api_taxes")
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    assert best_for(server, "couriers") == "get_api_couriers"

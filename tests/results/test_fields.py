"""`_fields`."""

import pytest
from django.http import JsonResponse

from tests.results.listings import listing, numbered
from tests.results.reading import follow, rows_of, size_of
from tests.support.agent import data_of, error_of

BOOKS = [
    {"id": 1, "title": "A", "author": {"id": 7, "name": "X"}, "tags": [[{"n": 1, "m": 2}]]},
    {"id": 2, "title": "B", "author": None, "tags": [], "a.b": 3},
]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (["title", "id"], [{"id": 1, "title": "A"}, {"id": 2, "title": "B"}]),
        (["author.name"], [{"author": {"name": "X"}}, {"author": None}]),
        (["author.name", "author"], [{"author": {"id": 7, "name": "X"}}, {"author": None}]),
        (["tags.n"], [{"tags": [[{"n": 1}]]}, {"tags": []}]),
        (["a.b"], [{}, {"a.b": 3}]),
    ],
)
def test_each_row_is_narrowed(answer, agent, fields, expected):
    answer(BOOKS)

    assert data_of(agent.call("it", {"_fields": fields})) == expected


@pytest.mark.parametrize("fields", ['["id", "title"]', "id, title", ["id", "", "title", "id"]])
def test_names_are_read_as_clients_send_them(answer, agent, fields):
    answer(BOOKS[0])

    assert data_of(agent.call("it", {"_fields": fields})) == {"id": 1, "title": "A"}


@pytest.mark.parametrize("blank", [None, "", "null", []])
def test_blank_values_ask_for_everything(answer, agent, blank):
    answer(BOOKS)

    assert data_of(agent.call("it", {"_fields": blank, "_offset": blank})) == BOOKS


def test_an_envelope_is_kept_and_the_view_sees_neither_argument(answer, agent):
    requests = answer({"count": 2, "results": BOOKS})

    data = data_of(agent.call("it", {"_fields": ["id"], "_offset": "1"}))

    assert (data["count"], data["results"]) == (2, [{"id": 2}])
    assert not requests[0].GET


def test_an_object_that_contains_a_list_is_one_row(answer, agent):
    answer({"name": "basket", "total": 3, "items": [{"name": "pear", "price": 3}]})

    data = data_of(agent.call("it", {"_fields": ["name", "items.price"]}))

    assert data == {"name": "basket", "items": [{"price": 3}]}


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("titel", "Did you mean 'title'? The fields are id, title, author, tags, a.b."),
        ("author.nom", "The fields are author.id, author.name."),
        ("title.text", "'title' has no fields."),
    ],
)
def test_a_name_that_no_row_has_is_an_error_with_the_real_ones(answer, agent, name, advice):
    answer(BOOKS)

    error = error_of(agent.call("it", {"_fields": ["id", name]}))

    assert error["status"] == 400
    assert repr(name) in error["error"]
    assert error["error"].endswith(advice)


def test_rows_keep_their_own_order_of_keys_however_they_are_spelt(answer, agent):
    rows = [{"é": 1, 'a"b': 2, "c": 3}, {"c": 3, 'a"b': 2, "é": 1}]
    answer(lambda request: JsonResponse(rows, safe=False))

    data = data_of(agent.call("it", {"_fields": ["é", 'a"b']}))

    assert [list(row) for row in data] == [["é", 'a"b'], ['a"b', "é"]]


def test_the_real_names_stay_under_the_cap(answer, agent):
    answer([{f"field_{number}": 1 for number in range(500)}], 500)

    result = agent.call("it", {"_fields": ["nothing"]})

    assert error_of(result)["error"].endswith("more.")
    assert size_of(result) <= 500


def test_an_empty_page_and_a_null_are_no_error(answer, serve, agent):
    serve(listing([]))
    assert data_of(agent.call("it", {"_fields": ["anything"]}))["results"] == []

    answer(BOOKS[1:])
    assert data_of(agent.call("it", {"_fields": ["author.name"]})) == [{"author": None}]


def test_a_name_that_only_earlier_pages_have_does_not_end_the_walk(serve, agent):
    serve(listing([{"id": 0, "rare": 1}, *numbered(9)[1:]]))

    first, last = (data for _, data in follow(agent, {"_fields": ["id", "rare"]}))

    assert rows_of(first)[0] == {"id": 0, "rare": 1}
    assert rows_of(last) == [{"id": 7}, {"id": 8}]
    assert "'rare'" in last["_mcp"]["note"]


def test_a_wrong_name_does_not_fail_a_write(answer, agent):
    answer({"id": 1}, read_only=False)

    result = agent.call("it", {"_fields": ["nothing"]})

    assert data_of(result)["id"] == 1


@pytest.mark.parametrize(
    "arguments",
    [
        {"_fields": [1]},
        {"_fields": {"id": True}},
        {"_fields": ["#/0", "id"]},
        {"_fields": [str(number) for number in range(501)]},
        {"_offset": -1},
        {"_offset": 10**30},
        {"_offset": "soon"},
    ],
)
def test_bad_values_are_refused_before_the_view_runs(answer, agent, arguments):
    requests = answer(BOOKS)

    assert next(iter(arguments)) in error_of(agent.call("it", arguments))["error"]
    assert not requests


def test_a_pointer_reads_one_value(answer, agent):
    answer(BOOKS)

    assert data_of(agent.call("it", {"_fields": ["#/0/author/name"]})) == {"_part": "X"}
    assert "no '2'" in error_of(agent.call("it", {"_fields": ["#/2/id"]}))["error"]


@pytest.mark.parametrize("name", ["año", "名前", "😀"])
def test_a_name_need_not_be_ascii(answer, agent, name):
    answer([{"id": 1, name: 2}])

    assert data_of(agent.call("it", {"_fields": [name]})) == [{name: 2}]

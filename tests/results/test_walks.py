"""Seeded properties: whatever the cap and the sizes, an agent can read everything, once."""

import json
import random

import pytest
from rest_framework.response import Response

from tests.results.listings import PAGINATORS, listing
from tests.results.reading import follow, ids_from, read_whole, report_of, size_of, whole_rows
from tests.support.agent import error_of

KEYS = ["a", "b/c", "~d", "é", "_mcp", "0", "", "x.y", "k" * 90]


def some_cap(chance):
    return chance.choice([500, chance.randint(500, 900), chance.randint(900, 4000)])


def some_text(chance, cap):
    length = int(cap * chance.choice([0, 0.02, 0.02, 0.1, 0.3, 0.5]) * chance.uniform(0.5, 2))
    return "".join(chance.choices(chance.choice(["xy", 'a"\\\n\x01', "aé日😀"]), k=length))


def some_value(chance, cap, depth=0):
    kind = chance.choice("tttnlod" if depth < 2 else "ttn")
    if kind == "l":
        return [some_value(chance, cap, depth + 1) for _ in range(chance.randint(0, 3))]
    if kind == "o":
        keys = chance.sample(KEYS, chance.randint(0, 3))
        return {key: some_value(chance, cap, depth + 1) for key in keys}
    if kind == "d":
        return {f"n{index}": index for index in range(chance.choice([1, cap // 8]))}
    return some_text(chance, cap) if kind == "t" else chance.choice([None, True, 1.5, 10**30])


def some_row(chance, cap, index):
    if chance.random() < 0.05:
        return {"id": index} | {f"n{number}": number for number in range(cap // 8)}
    keys = chance.sample(["a", "b/c", "~d", "é"], chance.randint(0, 2))
    return {"id": index} | {key: some_value(chance, cap, 1) for key in keys}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("paginator", PAGINATORS)
def test_following_next_yields_each_row_once_and_whole(serve, agent, paginator, seed):
    chance = random.Random(f"{paginator} {seed}")
    cap = some_cap(chance)
    rows = [some_row(chance, cap, index) for index in range(chance.randint(0, 30))]
    layout = chance.choice(["flat", "nested"])
    serve(listing(rows, paginator), cap, arguments=layout)
    odd = {"parity": 1} if layout == "flat" else {"query": {"parity": 1}}

    assert whole_rows(agent, {}, cap) == rows
    assert whole_rows(agent, odd, cap) == rows[1::2]
    assert ids_from(agent, {**odd, "_fields": ["id"]}, cap) == [row["id"] for row in rows[1::2]]


@pytest.mark.parametrize("seed", range(20))
def test_any_value_can_be_read_back_whole(answer, agent, seed):
    chance = random.Random(seed)
    cap = some_cap(chance)
    value = {key: some_value(chance, cap) for key in chance.sample(KEYS, 4)}
    answer(value, cap)

    assert list(follow(agent, {}, cap))
    assert read_whole(agent, {"_fields": ["#"]}, cap) == value


@pytest.mark.parametrize("seed", range(20))
def test_an_answer_that_cannot_be_repeated_is_under_the_cap(answer, agent, seed):
    chance = random.Random(seed)
    cap = some_cap(chance)
    values = [some_value(chance, cap * 3) or [] for _ in range(10)]
    responses = [Response(value, status=status) for value in values for status in (201, 400)]
    answer(lambda request: responses.pop(), cap, method="post")

    while responses:
        result = agent.call("it")
        assert size_of(result) <= cap
        assert "next" not in report_of(json.loads(result["content"][0]["text"]))


@pytest.mark.parametrize("length", [150, 200])
@pytest.mark.parametrize("paginator", PAGINATORS)
def test_long_arguments_do_not_stop_progress(serve, agent, paginator, length):
    rows = [{"id": index, "text": "x" * 700 * (index == 3)} for index in range(9)]
    serve(listing(rows, paginator), 500)

    assert whole_rows(agent, {"remark": "r" * length}, 500) == rows


@pytest.mark.parametrize("paginator", PAGINATORS)
def test_arguments_too_long_to_repeat_are_refused_and_never_break_the_cap(serve, agent, paginator):
    serve(listing([{"id": n, "text": "x" * 700 * (n == 0)} for n in range(9)], paginator), 500)

    results = [agent.call("it", {"remark": "r" * length}) for length in range(200, 600, 20)]

    assert max(map(size_of, results)) <= 500
    assert "too long to repeat" in error_of(results[-1])["error"]

"""The promise: a tool call has the same effect and the same answer as the same HTTP request.

Random sequences of steps by several callers are played twice on the lending library, from the same
start: as HTTP requests, then as tool calls. Statuses, data and every table must agree.
"""

import base64
import io
import json
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from django.apps import apps
from django.conf import settings as django_settings
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management.color import no_style
from django.db import connection, transaction
from django.http import QueryDict
from django.test import override_settings
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from PIL import Image
from rest_framework.test import APIClient

from django_mcp import get_context
from django_mcp.signals import call_finished
from testproject.library.models import Author, Book, Loan, Review
from tests.support.agent import Agent, token_header

MODELS = list(apps.get_app_config("library").get_models())
CALLERS = ("librarian", "reader", "neighbour")


def png():
    picture = io.BytesIO()
    Image.new("RGB", (1, 1)).save(picture, "PNG")
    return picture.getvalue()


@dataclass
class Step:
    """One thing to do, written out both ways so that neither is derived from the other."""

    caller: str
    tool: str
    route: str
    path: dict = field(default_factory=dict)
    query: dict = field(default_factory=dict)
    body: dict | None = None
    cover: bytes | None = None

    def request(self, user):
        client = APIClient(headers=token_header(user))
        method, url = self.route.format(**self.path).split()
        send = getattr(client, method.lower())
        if self.cover is not None:
            response = send(url, {"cover": SimpleUploadedFile("c.png", self.cover, "image/png")})
        else:
            response = send(url, self.query) if method == "GET" else send(url, self.body, "json")
        return response.status_code, response.json() if response.content else None

    def call(self, user):
        arguments = {**self.path, **self.query, **(self.body or {})}
        if self.cover is not None:
            content = base64.b64encode(self.cover).decode()
            arguments["cover"] = {"filename": "c.png", "content_base64": content}
        # A result states its status only when it is an error.
        statuses = []

        def note(status, **kwargs):
            statuses.append(status)

        call_finished.connect(note)
        try:
            result = Agent(user).call(self.tool, arguments)
        finally:
            call_finished.disconnect(note)
        data = json.loads(result["content"][0]["text"]) if result["content"] else None
        if result.get("isError"):
            return data["status"], data["error"]
        if isinstance(data, dict):
            data.pop("_mcp", None)
        return statuses[0], data


def some(**fields):
    return st.fixed_dictionaries({}, optional=fields)


def mostly(good, **others):
    """Bodies that are valid as they stand, with some of their fields changed."""
    return some(**others).map(lambda changes: good | changes)


KEY = st.sampled_from([1, 2, 3, 4, 99])
ROW = st.fixed_dictionaries({"id": KEY})
TEXT = st.sampled_from(["Book 1", "é & 日本 100%", "null", "x" * 201]) | st.text(max_size=5)
SEARCH = st.sampled_from(["1", "book 2", "é & 日本", "a+b", "\x00"])
GENRE = st.sampled_from(Book.Genre.values)
NUMBER = st.sampled_from([1, 2, 5, 1900, 0, -1, 10**6, 1.5, "3", "many", None])
BOOK = {"title": TEXT, "author": KEY, "genre": GENRE | TEXT, "year": NUMBER, "copies": NUMBER}
REVIEW = {"book": KEY, "rating": NUMBER, "text": TEXT}
WHOLE_BOOK = mostly({"title": "New", "author": 1, "year": 1900}, title=TEXT, copies=NUMBER)
WHOLE_REVIEW = mostly({"book": 1, "rating": 3}, **REVIEW)
BOOK_QUERY = some(
    search=SEARCH,
    genre=GENRE,
    author=KEY,
    year_from=st.integers(1800, 1815),
    ordering=st.sampled_from(["-year", "title"]),
    page=st.integers(1, 3),
)
TOOLS = {
    "author_list": ("GET /api/authors/", {"query": some(search=SEARCH)}),
    "author_retrieve": ("GET /api/authors/{id}/", {}),
    "author_create": ("POST /api/authors/", {"body": some(name=TEXT, born=NUMBER)}),
    "book_list": ("GET /api/books/", {"query": BOOK_QUERY}),
    "book_retrieve": ("GET /api/books/{id}/", {}),
    "book_create": ("POST /api/books/", {"body": WHOLE_BOOK}),
    "book_update": ("PUT /api/books/{id}/", {"body": WHOLE_BOOK}),
    "book_partial_update": ("PATCH /api/books/{id}/", {"body": some(**BOOK)}),
    "book_destroy": ("DELETE /api/books/{id}/", {}),
    "book_borrow": ("POST /api/books/{id}/borrow/", {}),
    "book_upload_cover": ("PUT /api/books/{id}/cover/", {"cover": st.sampled_from([png(), b"no"])}),
    "loan_list": ("GET /api/loans/", {"query": some(book=KEY, returned=st.booleans())}),
    "loan_retrieve": ("GET /api/loans/{id}/", {}),
    "loan_return": ("POST /api/loans/{id}/return/", {}),
    "review_list": ("GET /api/reviews/", {"query": some(book=KEY, rating=st.integers(0, 5))}),
    "review_retrieve": ("GET /api/reviews/{id}/", {}),
    "review_create": ("POST /api/reviews/", {"body": WHOLE_REVIEW}),
    "review_update": ("PUT /api/reviews/{id}/", {"body": WHOLE_REVIEW}),
    "review_partial_update": ("PATCH /api/reviews/{id}/", {"body": some(**REVIEW)}),
    "review_destroy": ("DELETE /api/reviews/{id}/", {}),
    "get_api_stats": ("GET /api/stats/", {}),
}


def steps_of(tool):
    route, parts = TOOLS[tool]
    path = {"path": ROW} if "{id}" in route else {}
    return st.builds(Step, st.sampled_from(CALLERS), st.just(tool), st.just(route), **path, **parts)


def by(caller, tool, **parts):
    return Step(caller, tool, TOOLS[tool][0], **parts)


# Each sequence uses every tool, in any order.
SEQUENCES = st.tuples(*map(steps_of, TOOLS)).flatmap(st.permutations)
# This one meets every status, which chance might not.
TOUR = [
    by("reader", "book_list", query={"genre": "gothic"}),
    by("reader", "book_destroy", path={"id": 1}),
    by("librarian", "book_destroy", path={"id": 1}),
    by("neighbour", "book_retrieve", path={"id": 1}),
    by("librarian", "book_upload_cover", path={"id": 2}, cover=png()),
    *[by("reader", "book_borrow", path={"id": 3})] * 6,
]


@pytest.fixture
def users(reader, neighbour, librarian):
    """The callers, in a library whose keys are the same on every database."""
    authors = [Author.objects.create(pk=pk, name=f"Author {pk}") for pk in (1, 2, 3)]
    for pk in range(1, 13):
        genre = Book.Genre.values[pk % 3]
        authors[pk % 3].books.create(pk=pk, title=f"Book {pk}", year=1800 + pk, genre=genre)
    for pk, user in enumerate((reader, neighbour), 1):
        Loan.objects.create(pk=pk, book_id=pk, borrower=user)
        Review.objects.create(pk=pk, book_id=pk, reviewer=user, rating=pk)
    return {user.username: user for user in (reader, neighbour, librarian)}


def play(steps, users, way):
    """Return each step's answer and the state after it, then undo them all."""
    cache.clear()
    with TemporaryDirectory() as media, override_settings(MEDIA_ROOT=media), transaction.atomic():
        # PostgreSQL's sequences are not rolled back.
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), MODELS):
                cursor.execute(statement)
        history = [(*way(step, users[step.caller]), state()) for step in steps]
        transaction.set_rollback(True)
    return history


def state():
    tables = {model.__name__: list(model.objects.order_by("pk").values()) for model in MODELS}
    covers = [row["cover"] for row in tables["Book"] if row["cover"]]
    storage = Book.cover.field.storage
    return tables, {name: Path(storage.path(name)).read_bytes() for name in covers}


def check_parity(users, examples, phases=tuple(Phase)):
    """Return the statuses that were met."""
    seen = set()

    @settings(max_examples=examples, phases=phases, derandomize=True, database=None, deadline=None)
    @given(SEQUENCES)
    @example(TOUR)
    def check(steps):
        over_http, as_tools = play(steps, users, Step.request), play(steps, users, Step.call)
        for step, expected, got in zip(steps, over_http, as_tools, strict=True):
            assert comparable(*got) == comparable(*expected), step
            seen.add(expected[0])

    check()
    return seen


def comparable(status, data, state):
    # A throttle's message counts the seconds left.
    return status, None if status == 429 else data, state


def test_every_tool_of_the_library_is_played(librarian):
    # A task's answer depends on the kind of caller by design. tests/tasks compares them.
    assert Agent(librarian).list_tools().keys() - {"loan_export"} == TOOLS.keys()


def test_tools_and_requests_agree(users):
    seen = check_parity(users, examples=12)
    assert seen == {200, 201, 204, 400, 403, 404, 429}


def unfaithful(get_response):
    """Middleware that wrongs tool calls alone, in the way that the test names."""

    def middleware(request):
        fault = django_settings.PARITY_FAULT if get_context(request) else None
        if fault == "ignores the query":
            request.GET = QueryDict()
        elif fault == "escapes the throttle":
            cache.clear()
        elif fault == "writes unseen" and request.method == "POST":
            Author.objects.filter(pk=1).update(born=1)
        response = get_response(request)
        if fault == "changes the status" and response.status_code == 201:
            response.status_code = 200
        return response

    return middleware


@pytest.mark.parametrize(
    "fault", ["ignores the query", "escapes the throttle", "writes unseen", "changes the status"]
)
def test_a_difference_would_be_noticed(users, fault):
    middleware = [*django_settings.MIDDLEWARE, f"{__name__}.unfaithful"]
    with (
        override_settings(MIDDLEWARE=middleware, PARITY_FAULT=fault),
        pytest.raises(AssertionError, match="Step"),
    ):
        check_parity(users, examples=1, phases=[Phase.explicit])

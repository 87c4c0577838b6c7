"""The lending library's own tools, called through the endpoint."""

import base64
import io

import pytest
from django.http import JsonResponse
from PIL import Image

from testproject.library.models import Book, Loan, Review
from tests.support.agent import Agent, data_of, error_of, token_header


def titles(result):
    return [row["title"] for row in data_of(result)["results"]]


def png():
    image = io.BytesIO()
    Image.new("RGB", (4, 6), "teal").save(image, "PNG")
    return image.getvalue()


def upload_cover(agent, book, content):
    cover = {"filename": "cover.png", "content_base64": base64.b64encode(content).decode()}
    return agent.call("book_upload_cover", {"id": book.pk, "cover": cover})


def stocktaking_middleware(get_response):
    def middleware(request):
        if request.path.startswith("/api/books/"):
            return JsonResponse({"detail": "Closed for stocktaking."}, status=423)
        return get_response(request)

    return middleware


def test_marked_routes_are_tools_and_no_others(librarian):
    every_action = ["list", "create", "retrieve", "update", "partial_update", "destroy"]
    assert set(Agent(librarian).list_tools()) == {
        *(f"author_{action}" for action in ["list", "create", "retrieve"]),
        *(f"book_{action}" for action in [*every_action, "borrow", "upload_cover"]),
        *(f"loan_{action}" for action in ["list", "retrieve", "return", "export"]),
        *(f"review_{action}" for action in every_action),
        "get_api_stats",
    }


def test_help_text_describes_the_arguments(agent):
    tools = agent.list_tools()
    rating = tools["review_create"]["inputSchema"]["properties"]["rating"]
    year_from = tools["book_list"]["inputSchema"]["properties"]["year_from"]
    assert rating["description"] == "From 1 (poor) to 5 (excellent)."
    assert year_from["description"] == "Published in this year or later."


def test_a_view_with_only_extend_schema_is_called_by_its_path(agent, books):
    assert data_of(agent.call("get_api_stats")) == {"authors": 7, "books": 15, "on_loan": 0}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"genre": "gothic"}, ["Frankenstein", "Wuthering Heights"]),
        ({"year_from": 1813, "year_to": 1814}, ["Mansfield Park", "Pride and Prejudice"]),
        ({"search": "Brontë"}, ["Wuthering Heights"]),
        ({"search": "shelley", "ordering": "-year"}, ["The Last Man", "Frankenstein"]),
    ],
)
def test_filters_search_and_ordering_choose_the_rows(agent, books, arguments, expected):
    assert titles(agent.call("book_list", arguments)) == expected


def test_pages_hold_every_book_once(agent, books):
    first, second = (titles(agent.call("book_list", {"page": page})) for page in (1, 2))
    assert len(first) == 10
    assert sorted(first + second) == sorted(books)


def test_a_misspelt_filter_is_an_error_and_not_the_whole_table(agent, books):
    error = error_of(agent.call("book_list", {"gnere": "gothic"}))
    assert error["status"] == 400
    assert "gnere" in str(error["error"])
    assert "genre" in str(error["error"])


def test_readers_see_their_own_loans_and_librarians_all(books, reader, neighbour, librarian):
    books["Kidnapped"].loans.create(borrower=reader)
    theirs = books["Frankenstein"].loans.create(borrower=neighbour)

    assert titles(Agent(reader).call("loan_list")) == ["Kidnapped"]
    assert titles(Agent(librarian).call("loan_list")) == ["Kidnapped", "Frankenstein"]
    assert error_of(Agent(reader).call("loan_return", {"id": theirs.pk}))["status"] == 404
    assert not Loan.objects.filter(returned=True).exists()


def test_the_last_copy_can_be_borrowed_again_once_returned(agent, neighbour, book):
    Book.objects.update(copies=1)
    loan = data_of(agent.call("book_borrow", {"id": book.pk}))
    assert (loan["title"], loan["borrower"]) == ("Frankenstein", "reader")

    refusal = error_of(Agent(neighbour).call("book_borrow", {"id": book.pk}))
    assert (refusal["status"], refusal["error"]) == (400, ["Every copy of this book is on loan."])

    assert data_of(agent.call("loan_return", {"id": loan["id"]}))["returned"] is True
    assert data_of(Agent(neighbour).call("book_borrow", {"id": book.pk}))["borrower"] == "neighbour"


def test_tool_calls_and_requests_share_one_throttle(agent, client, reader, neighbour, book):
    Book.objects.update(copies=10)
    url = f"/api/books/{book.pk}/borrow/"
    for _ in range(2):
        assert client.post(url, headers=token_header(reader)).status_code == 201
    for _ in range(3):
        data_of(agent.call("book_borrow", {"id": book.pk}))

    refusal = error_of(agent.call("book_borrow", {"id": book.pk}))
    assert refusal["status"] == 429
    assert 0 < refusal["retry_after"] <= 60
    assert client.post(url, headers=token_header(reader)).status_code == 429
    assert reader.loans.count() == 5
    assert data_of(Agent(neighbour).call("book_borrow", {"id": book.pk}))["borrower"] == "neighbour"


def test_middleware_refuses_a_call_as_it_refuses_the_request(settings, agent, client, reader, book):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.stocktaking_middleware"]
    direct = client.post(f"/api/books/{book.pk}/borrow/", headers=token_header(reader))
    refusal = error_of(agent.call("book_borrow", {"id": book.pk}))
    assert (refusal["status"], refusal["error"]) == (423, direct.json())
    assert titles(agent.call("loan_list")) == []


def test_only_a_librarian_changes_the_catalogue(agent, client, reader, librarian, book):
    direct = client.delete(f"/api/books/{book.pk}/", headers=token_header(reader))
    refusal = error_of(agent.call("book_destroy", {"id": book.pk}))
    assert (refusal["status"], refusal["error"]) == (403, direct.json())
    assert Book.objects.filter(pk=book.pk).exists()

    assert Agent(librarian).call("book_destroy", {"id": book.pk})["content"] == []
    assert not Book.objects.filter(pk=book.pk).exists()


def test_only_its_writer_changes_a_review(agent, client, reader, neighbour, book):
    review = book.reviews.create(reviewer=neighbour, rating=5, text="Gripping.")
    url = f"/api/reviews/{review.pk}/"
    direct = client.patch(url, {"rating": 1}, "application/json", headers=token_header(reader))
    refusal = error_of(agent.call("review_partial_update", {"id": review.pk, "rating": 1}))
    assert (refusal["status"], refusal["error"]) == (403, direct.json())
    assert Review.objects.get().rating == 5

    data_of(Agent(neighbour).call("review_partial_update", {"id": review.pk, "rating": 4}))
    assert Review.objects.values_list("rating", "text").get() == (4, "Gripping.")


def test_an_uploaded_cover_is_stored_byte_for_byte(librarian, book):
    uploaded = data_of(upload_cover(Agent(librarian), book, png()))
    book.refresh_from_db()
    assert uploaded == {"cover": f"http://testserver{book.cover.url}"}
    with book.cover.open() as stored:
        assert stored.read() == png()


def test_a_cover_that_is_no_image_is_refused(librarian, book):
    refusal = error_of(upload_cover(Agent(librarian), book, b"not a picture"))
    book.refresh_from_db()
    assert (refusal["status"], list(refusal["error"])) == (400, ["cover"])
    assert not book.cover

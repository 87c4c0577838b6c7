"""Files: the same bytes under the same name, through every kind of parser."""

import base64
import io
import json

import pytest
from drf_spectacular.types import OpenApiTypes
from PIL import Image
from rest_framework import serializers
from rest_framework.parsers import FileUploadParser, JSONParser, MultiPartParser

from tests.arguments.twins import BYTES, echo, file, http_file, refusal, serializer_of, validating
from tests.support.agent import Agent, data_of, error_of

Form = serializer_of(
    scan=serializers.FileField(required=False, allow_null=True),
    pages=serializers.ListField(child=serializers.FileField(), required=False),
    title=serializers.CharField(required=False),
)
NAMES = ['a"b.txt', "a;b=c.txt", "100%25.txt", "é 日本.txt", "a'b'.txt", "日" * 85, "//[x"]
ENCODED = base64.b64encode(BYTES).decode()


def parsed_by(*parsers, **schema):
    return echo("post", attributes={"parser_classes": parsers}, **schema)


@pytest.fixture
def form(serve):
    serve(validating(Form))


def test_files_and_their_neighbours_arrive_as_over_http(form, agent, http):
    arguments = {"scan": file(), "pages": [file("1.bin", b"1"), file("2.bin", b"2")], "title": "é"}
    pages = [http_file("1.bin", b"1"), http_file("2.bin", b"2")]
    expected = http.post("/it/", {"scan": http_file(), "pages": pages, "title": "é"}).json()
    assert data_of(agent.call("it", arguments)) == expected
    assert expected["scan"]["hex"] == BYTES.hex()


def test_an_image_is_checked_and_stored(book, librarian):
    picture, agent = io.BytesIO(), Agent(librarian)
    Image.new("RGB", (2, 2)).save(picture, "PNG")
    fake = agent.call("book_upload_cover", {"id": book.pk, "cover": file("c.png", b"words")})
    assert "valid image" in error_of(fake)["error"]["cover"][0]
    cover = file("c.png", picture.getvalue())
    data_of(agent.call("book_upload_cover", {"id": book.pk, "cover": cover}))
    book.refresh_from_db()
    with book.cover.open() as stored:
        assert stored.read() == picture.getvalue()


@pytest.mark.parametrize(
    "scan",
    [
        json.dumps(file()),
        file(content_type=None),
        file(content_type=""),
        file(content_base64=ENCODED.rstrip("=")),
        file(content_base64=base64.encodebytes(BYTES).decode()),
        file(content_base64=base64.urlsafe_b64encode(BYTES).decode()),
        file(content_base64=f"data:application/octet-stream;base64,{ENCODED}"),
    ],
)
def test_a_file_is_taken_as_clients_send_it(form, agent, scan):
    assert agent.call("it", {"scan": scan}) == agent.call("it", {"scan": file()})


@pytest.mark.parametrize(
    ("scan", "media_type"),
    [
        (file("a.b.png"), "image/png"),
        (file("a.txt.gz"), "application/octet-stream"),
        (file("a.png", content_type="text/plain; charset=utf-8"), "text/plain"),
    ],
)
def test_the_type_is_the_one_given_or_else_the_names(form, agent, scan, media_type):
    assert data_of(agent.call("it", {"scan": scan}))["scan"]["type"] == media_type


@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_text(form, agent, name):
    assert data_of(agent.call("it", {"scan": file(name)}))["scan"]["name"] == name.split("/")[-1]


def test_a_name_adds_no_header_and_no_folder(form, agent):
    data = data_of(agent.call("it", {"scan": file('../x"; name="title\r\nA: b.bin')}))
    scan = {"name": 'x"; name="titleA: b.bin', "type": "application/octet-stream"}
    assert data == {"scan": {**scan, "hex": BYTES.hex()}}


@pytest.mark.parametrize(
    ("scan", "message"),
    [
        *((file(name), "is not a filename") for name in ("", "..", "a/", "\n")),
        (file("日" * 86), "at most 255 bytes"),
        (file(content_base64="not base64!"), "is not base64"),
        (file(content_base64="é"), "is not base64"),
        (file(content_type="text/plain\r\nA: b"), "is not a content_type"),
        (file(content_type="a/b; c=" + "d" * 1000), "too long"),
        ({"filename": "a.txt"}, "content_base64"),
        (file(path="/etc/hosts"), "path"),
    ],
)
def test_a_file_that_could_not_arrive_is_refused(form, agent, scan, message):
    assert message in refusal(agent.call("it", {"scan": scan}))


@pytest.mark.parametrize("scan", [None, "/etc/hosts"])
def test_what_is_no_file_goes_as_json(form, agent, http, scan):
    result = agent.call("it", {"scan": scan})
    data = error_of(result)["error"] if scan else data_of(result)
    assert data == http.post("/it/", {"scan": scan}, format="json").json()


def test_a_view_that_reads_only_json_says_so(serve, agent):
    serve(validating(Form, parser_classes=[JSONParser]))
    assert "reads only application/json" in refusal(agent.call("it", {"scan": file()}))


@pytest.mark.parametrize(
    ("schema", "key"),
    [({}, "body"), ({"request": OpenApiTypes.BINARY}, "body"), ({"request": Form}, "scan")],
)
def test_a_file_upload_parser_gets_the_file_as_the_body(serve, agent, schema, key):
    serve(parsed_by(FileUploadParser, **schema))
    assert "content_base64" in json.dumps(
        agent.list_tools()["it"]["inputSchema"]["properties"][key]
    )
    body = data_of(agent.call("it", {key: file('é "x".png')}))["body"]
    assert body == {"file": {"name": 'é "x".png', "type": "image/png", "hex": BYTES.hex()}}


def test_a_file_upload_parser_drops_no_neighbour(serve, agent):
    serve(parsed_by(FileUploadParser, request=Form))
    assert "nothing beside it" in refusal(agent.call("it", {"scan": file(), "title": "x"}))


@pytest.mark.parametrize("parsers", [[MultiPartParser], [JSONParser, MultiPartParser]])
def test_an_undeclared_body_can_hold_files(serve, agent, http, parsers):
    serve(parsed_by(*parsers))
    result = agent.call("it", {"body": {"one": file(), "two": [file(), file()], "n": [1, 2]}})
    twin = {"one": http_file(), "two": [http_file(), http_file()], "n": [1, 2]}
    assert data_of(result) == http.post("/it/", twin).json()


def test_an_undeclared_form_says_how_to_give_a_file(serve, agent):
    serve(parsed_by(MultiPartParser))
    assert "content_base64" in json.dumps(agent.list_tools()["it"]["inputSchema"])


@pytest.mark.parametrize("name", ['a"b', "a\r\nb", " a", ""])
def test_a_field_name_that_would_not_arrive_is_refused(serve, agent, name):
    serve(parsed_by(MultiPartParser))
    assert "cannot be the name" in refusal(agent.call("it", {"body": {name: "x"}}))

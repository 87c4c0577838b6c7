import pytest
from django.urls import path
from django.utils import translation
from django.utils.translation import gettext_lazy
from jsonschema import Draft202012Validator
from rest_framework import serializers as s

from django_mcp import describe_route
from tests.schema.specimens import FIELDS, Cat, Node, pet, serializer
from tests.support.views import call, handler, inputs, tools, view

pytestmark = pytest.mark.usefixtures("dialect")


@pytest.fixture
def published(mount_body):
    def published(field):
        mount_body(serializer(it=field))
        return inputs("post_it")["it"]

    return published


def accepts(schema, value):
    return Draft202012Validator(schema).is_valid(value)


@pytest.mark.parametrize(
    ("kind", "good", "bad"),
    [
        ("choice", ["y", "", None], ["n"]),
        ("numbers", [1, "", None], [[1]]),
        ("mixed", [1, "two", 3.5, False, None], ["three"]),
        ("email", ["a@example.com", "", None], [1]),
        ("text", ["ab", "", None], ["a" * 10]),
        ("code", ["ab", "", None], ["A"]),
        ("lookahead", ["été"], [1]),
        ("caseless", ["A"], [1]),
        ("inverse", ["a"], [1]),
        ("decimal", ["123456789012345678.91"], ["x"]),
        ("flagged_bound", [1], [0]),
        ("json", [{"a": 1}, [[1]], "a", 1.5, True, None], []),
        ("list", [[1, "a", {}]], ["a"]),
        ("union", [{"kind": "cat", "lives": 9}, None], [{"kind": "cat"}]),
    ],
)
def test_a_client_that_validates_lets_through_what_the_field_takes(published, kind, good, bad):
    schema = published(FIELDS[kind](allow_null=True))
    assert [value for value in [*good, *bad] if accepts(schema, value)] == good


def test_null_and_blank_reach_the_view(mount_body):
    mount_body(serializer(it=FIELDS["choice"](allow_null=True)))
    assert [call("post_it", {"it": value})["data"]["it"] for value in (None, "")] == [None, ""]


def test_a_pattern_that_every_engine_reads_alike_is_kept(published):
    assert published(s.RegexField(r"^[A-Z]{2}-\d+$"))["pattern"] == r"^[A-Z]{2}-\d+$"


@pytest.mark.parametrize(
    ("field", "description"),
    [
        (s.ChoiceField([(1, "Low"), (2, "2")], help_text="Rank"), "Rank. One of: 1 (Low), 2."),
        (
            s.ChoiceField([("sf", "Science fiction"), ("a_b", "A b")]),
            "Labels: sf (Science fiction).",
        ),
        (s.ChoiceField([("in_review", "In review")], help_text="State"), "State"),
        (s.DateField(help_text="When it is due."), "When it is due. (YYYY-MM-DD)"),
        (s.UUIDField(), "UUID"),
        (s.UUIDField(help_text="The owner's UUID."), "The owner's UUID."),
        (s.CharField(help_text="\n    One.\n    Two.\n    "), "One.\nTwo."),
        (s.CharField(label="Surname"), "Surname"),
        (serializer(**{"a b": s.CharField(help_text="Odd.")})(), "Also takes 'a b'. Odd."),
    ],
)
def test_a_description_says_what_the_keywords_cannot_and_nothing_twice(
    published, field, description
):
    assert published(field)["description"] == description


def test_lazy_text_is_plain_text_in_the_language_of_the_project(published):
    field = s.ChoiceField([("y", gettext_lazy("Yes"))], help_text=gettext_lazy("No"))
    with translation.override("de"):
        assert published(field)["description"] == "No. Labels: y (Yes)."


def test_a_serializer_is_described_by_its_own_docstring_and_not_by_its_bases(published):
    base = serializer(name=s.CharField(), __doc__="Common fields.")
    assert published(base())["description"] == "Common fields."
    assert "description" not in published(type("Child", (base,), {})())


def test_read_only_fields_are_no_inputs_and_write_only_fields_no_outputs(mount):
    account = serializer(
        id=s.IntegerField(read_only=True),
        cat=Cat(read_only=True),
        name=s.CharField(),
        password=s.CharField(write_only=True),
    )
    mount(path("it/", view(post=describe_route(body=account, output=account)(handler()))))
    tool = tools()["post_it"]
    assert list(tool["inputSchema"]["properties"]) == ["name", "password"]
    assert tool["inputSchema"]["required"] == ["name", "password"]
    assert list(tool["outputSchema"]["properties"]) == ["id", "cat", "name"]


def test_a_file_is_an_upload_and_not_a_url(published):
    assert published(s.FileField())["required"] == ["filename", "content_base64"]


def test_a_serializer_that_contains_itself_is_finite_and_takes_any_depth(mount_body):
    mount_body(Node)
    tree = {"name": "leaf"}
    for _ in range(10):
        tree = {"name": "branch", "children": [tree]}
    schema = tools()["post_it"]["inputSchema"]
    assert "children" in schema["properties"]["children"]["items"]["properties"]
    assert accepts(schema, tree)
    assert call("post_it", tree)["data"] == tree


def test_two_serializers_with_one_name_each_show_their_own_fields(mount_body):
    mount_body(serializer(a=serializer(x=s.CharField())(), b=serializer(y=s.CharField())()))
    assert [list(schema["properties"]) for schema in inputs("post_it").values()] == [["x"], ["y"]]


def test_a_serializer_that_makes_a_class_for_each_level_is_finite(mount_body):
    def level():
        return serializer(get_fields=lambda self: {"next": level()(required=False)})

    mount_body(level())
    assert list(inputs("post_it")) == ["next"]


def test_serializers_that_all_contain_each_other_stay_small(mount_body):
    def get_fields(self):
        return {cls.__name__: cls(required=False) for cls in classes}

    classes = [type(f"Part{n}", (s.Serializer,), {"get_fields": get_fields}) for n in range(12)]
    mount_body(classes[0])
    assert len(str(tools()["post_it"])) < 20_000


@pytest.mark.parametrize("many", [False, True])
def test_a_union_goes_under_body(mount_body, many):
    mount_body(pet(many=many))
    dog = {"kind": "dog", "tricks": ["sit"]}
    body = [dog] if many else dog
    assert list(inputs("post_it")) == ["body"]
    assert accepts(inputs("post_it")["body"], body)
    assert call("post_it", {"body": body})["data"] == body


def test_a_patch_requires_nothing_and_shows_no_default(mount_body):
    mount_body(serializer(a=s.CharField(), b=s.IntegerField(default=1)), "patch")
    assert "required" not in tools()["patch_it"]["inputSchema"]
    assert inputs("patch_it")["b"] == {"type": "integer"}

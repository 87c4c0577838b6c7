"""django-filter and drf-nested-routers, as installed."""

import pytest
from django_filters import rest_framework as filters
from rest_framework import viewsets
from rest_framework.routers import SimpleRouter
from rest_framework_nested.routers import NestedSimpleRouter

from django_mcp import describe_route
from testproject.library.models import Book
from testproject.library.serializers import BookSerializer
from testproject.library.views import AuthorViewSet
from tests.arguments.twins import Papers, outcome_of_call, outcome_of_response, refusal
from tests.oddities.models import Label, Paper
from tests.support.agent import data_of, error_of


class NumberInFilter(filters.BaseInFilter, filters.NumberFilter):
    pass


class PaperFilter(filters.FilterSet):
    sizes = NumberInFilter("pages")
    codes = filters.MultipleChoiceFilter("code", choices=[(code, code) for code in "abc"])
    length = filters.RangeFilter("pages")
    order = filters.OrderingFilter(fields=["pages", "code"])
    size = filters.ChoiceFilter("pages", choices=[("thin", "Thin")], method="thin")
    bulk = filters.ChoiceFilter("pages", choices=lambda: [("thin", "Thin")], method="thin")
    group = filters.ChoiceFilter("code", choices=[("Early", [("a", "A"), ("b", "B")])])
    label = filters.ModelChoiceFilter("labels", queryset=Label.objects.all(), null_label="None")
    count = filters.LookupChoiceFilter("pages", lookup_choices=["gt", "lt"])

    def thin(self, queryset, name, value):
        return queryset.filter(pages__lt=3)

    class Meta:
        model = Paper
        fields = {
            "is_public": ["exact"],
            "labels": ["exact"],
            "title": ["icontains", "in"],
            "pages": ["range"],
            "due": ["isnull", "gte"],
        }


class Filtered(Papers):
    filter_backends = [filters.DjangoFilterBackend]
    filterset_class = PaperFilter


@pytest.fixture
def filtered(register, paper):
    Paper.objects.create(code="b", title="Beta & co", pages=1, is_public=False)
    Paper.objects.create(code="c", title="Gamma", pages=2)
    register(Filtered)


@pytest.mark.parametrize(
    ("arguments", "query", "codes"),
    [
        ({"sizes": [1, 2]}, "sizes=1,2", "bc"),
        ({"sizes": "1,7"}, "sizes=1,7", "ab"),
        ({"codes": ["a", "c"]}, "codes=a&codes=c", "ac"),
        ({"codes": "b"}, "codes=b", "b"),
        ({"is_public": False}, "is_public=false", "b"),
        ({"is_public": True, "due__isnull": True}, "is_public=true&due__isnull=true", "c"),
        ({"length_min": 2, "length_max": "6"}, "length_min=2&length_max=6", "c"),
        ({"pages__range": [2, 7]}, "pages__range=2,7", "ac"),
        ({"title__icontains": "& co"}, "title__icontains=%26+co", "b"),
        ({"title__in": ["Alpha", "Gamma"]}, "title__in=Alpha,Gamma", "ac"),
        ({"order": ["-pages", "code"]}, "order=-pages,code", "acb"),
        ({"size": "thin"}, "size=thin", "bc"),
        ({"bulk": "thin"}, "bulk=thin", "bc"),
        ({"group": "b"}, "group=b", "b"),
        ({"label": "null"}, "label=null", "bc"),
        ({"label": "null", "size": "null"}, "label=null", "bc"),
        ({"count": 1, "count_lookup": "gt"}, "count=1&count_lookup=gt", "ac"),
        ({"due__gte": "2030-01-01", "sizes": None, "codes": ""}, "due__gte=2030-01-01", "a"),
    ],
)
def test_a_filter_finds_the_rows_that_it_finds_over_http(
    filtered, agent, http, arguments, query, codes
):
    rows = data_of(agent.call("paper_list", arguments))
    assert rows == http.get(f"/papers/?{query}").json()
    assert "".join(row["code"] for row in rows) == codes


def test_a_group_of_choices_is_not_shown_as_a_choice(filtered, agent):
    group = agent.list_tools()["paper_list"]["inputSchema"]["properties"]["group"]
    assert group["enum"] == ["a", "b"]
    assert "Early" not in str(group)


def test_a_relation_is_filtered_by_its_keys(filtered, agent, labels):
    assert [row["code"] for row in data_of(agent.call("paper_list", {"labels": labels}))] == ["a"]


@pytest.mark.parametrize(
    "declared", [{}, {"filterset_class": None, "filterset_fields": ["is_public"]}]
)
def test_a_queryset_that_needs_a_user_keeps_its_filters(register, agent, paper, declared):
    def get_queryset(self):
        return Paper.objects.filter(pages__lt=self.request.user.pk + 9)

    register(type("Own", (Filtered,), {"queryset": None, "get_queryset": get_queryset, **declared}))
    counts = [len(data_of(agent.call("paper_list", {"is_public": flag}))) for flag in (True, False)]
    assert counts == [1, 0]


def test_a_manager_that_needs_a_tenant_is_not_asked(filtered, agent, monkeypatch):
    monkeypatch.setattr(type(Paper.objects), "none", lambda self: 1 / 0)
    assert "is_public" in agent.list_tools()["paper_list"]["inputSchema"]["properties"]


def test_a_filters_own_complaint_is_passed_on(filtered, agent, http):
    outcome = outcome_of_call(agent.call("paper_list", {"due__gte": "soon"}))
    assert outcome == outcome_of_response(http.get("/papers/?due__gte=soon"))
    assert outcome[0] == 400


@pytest.mark.parametrize("key", ["sizes", "codes", "labels"])
def test_an_empty_list_does_not_match_every_row(filtered, agent, key):
    assert "is empty" in refusal(agent.call("paper_list", {key: []}))


def test_a_nested_route_takes_its_parents_key(mount, agent, http, books, book):
    @describe_route(prefix="work")
    class Works(viewsets.ModelViewSet):
        queryset = Book.objects.all()
        serializer_class = BookSerializer

        def get_queryset(self):
            return super().get_queryset().filter(author=self.kwargs["author_pk"])

    parents = SimpleRouter()
    parents.register("authors", AuthorViewSet)
    children = NestedSimpleRouter(parents, "authors", lookup="author")
    children.register("books", Works)
    mount(*children.urls)

    url, parent = f"/authors/{book.author_id}/books/", {"author_pk": book.author_id}
    assert data_of(agent.call("work_list", parent)) == http.get(url).json()
    changed = data_of(agent.call("work_partial_update", {**parent, "id": book.pk, "copies": 5}))
    assert changed == http.get(f"{url}{book.pk}/").json()
    assert changed["copies"] == 5
    elsewhere = {**parent, "id": books["Kidnapped"].pk}
    assert error_of(agent.call("work_retrieve", elsewhere))["status"] == 404
    assert refusal(agent.call("work_list")) == "'author_pk' is required."

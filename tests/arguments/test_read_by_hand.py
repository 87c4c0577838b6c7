"""Views that declare nothing, and read the request in their own code."""

from urllib.parse import urlencode

import pytest
from django.urls import path
from django_filters import FilterSet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action, api_view
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.response import Response
from rest_framework.views import APIView

from tests.arguments.twins import Papers, PaperSerializer, refusal, serializer_of, shown
from tests.oddities.models import Label, Paper
from tests.support.agent import data_of
from tests.support.views import inputs

Span = serializer_of(
    "Span",
    start=serializers.DateField(),
    days=serializers.ListField(child=serializers.FloatField()),
)


class ByCode(FilterSet):
    class Meta:
        model = Paper
        fields = ["code"]


def by_name(request):
    wanted = request.query_params.get("q", "anything")
    return Response([wanted, request.GET["size"], request.query_params.getlist("tag")])


def by_alias(request):
    params = request.query_params.copy()
    return Response(["all" in params, [params.get("q") for _ in "a"]])


def by_helper(request):
    return by_alias(request)


def by_serializer(request):
    span = Span(data=request.query_params)
    span.is_valid(raise_exception=True)
    return Response(span.data)


def by_filterset(request):
    return Response(ByCode(request.GET, Paper.objects.all()).qs.count())


def by_paginator(request):
    names = Label.objects.values_list("name", flat=True)
    return Response(LimitOffsetPagination().paginate_queryset(names, request))


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (by_name, {"q": "x", "size": 3, "tag": ["a", "b"]}),
        (by_alias, {"all": "1", "q": "x"}),
        (by_helper, {"all": "1", "q": "x"}),
        (by_serializer, {"start": "2030-01-02", "days": [1, 2.5]}),
        (by_filterset, {"code": "z"}),
        (by_paginator, {"limit": 2, "offset": 2}),
    ],
)
def test_a_query_that_is_read_by_hand_can_be_given(mount, agent, http, paper, function, arguments):
    mount(path("it/", api_view()(function)), EXPOSE="all")
    assert inputs("get_it").keys() == arguments.keys()
    expected = http.get(f"/it/?{urlencode(arguments, doseq=True)}").json()
    assert data_of(agent.call("get_it", arguments)) == expected


class ByTitle:
    def filter_queryset(self, request, queryset, view):
        return queryset.filter(title__contains=request.query_params.get("title", ""))


class Handmade(Papers):
    filter_backends = [ByTitle]
    pagination_class = LimitOffsetPagination

    def get_queryset(self):
        code = self.request.query_params.get("starts", "")
        return Paper.objects.filter(code__startswith=code)

    def get_object(self):
        return Paper.objects.last() if self.kwargs["pk"] == "last" else super().get_object()

    def create(self, request):
        return Response([request.query_params.get("code"), request.query_params.get("dry_run")])

    @action(detail=True)
    def labels(self, request, pk):
        return self.page_of(self.get_object().labels.values_list("name", flat=True))

    def page_of(self, rows):
        return self.get_paginated_response(self.paginate_queryset(rows))

    @action(detail=False, methods=["delete"])
    def purge(self, request):
        return Response(self.get_queryset().filter(pk__in=self.chosen()).delete()[0])

    def chosen(self):
        return self.request.data["ids"]

    @action(detail=True, methods=["post"])
    def lend(self, request, pk):
        Span(data=request.data).is_valid(raise_exception=True)
        return Response(self.get_serializer(self.get_object()).data)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("paper_list", {"limit", "offset", "starts", "title"}),
        ("paper_retrieve", {"id"}),
        ("paper_destroy", {"id"}),
        ("paper_labels", {"id", "limit", "offset"}),
        ("paper_purge", {"body"}),
        ("paper_lend", {"id", "body"}),
    ],
)
def test_a_tool_takes_what_its_handler_reads_through_other_methods(register, name, arguments):
    register(Handmade)
    assert inputs(name).keys() == arguments


@pytest.mark.parametrize("key", ["starts", "title"])
def test_a_handmade_filter_filters(register, agent, paper, key):
    register(Handmade)
    counts = [data_of(agent.call("paper_list", {key: text}))["count"] for text in "az"]
    assert counts == [1, 0]


def test_a_read_takes_what_its_serializer_looks_for(register, agent, paper):
    class Brief(PaperSerializer):
        def to_representation(self, paper):
            return {"brief": "brief" in self.context["request"].query_params}

    register(type("View", (Papers,), {"serializer_class": Brief}))
    assert data_of(agent.call("paper_list", {"brief": 1})) == [{"brief": True}]
    assert list(inputs("paper_list")) == ["brief"]


def test_a_name_that_the_body_has_too_stays_the_bodys(register, agent):
    register(Handmade)
    assert data_of(agent.call("paper_create", {"code": "b", "dry_run": True})) == [None, "true"]


def test_a_word_that_stands_for_a_key_can_be_given(register, agent, paper):
    register(Handmade)
    for key in ("last", paper.pk, str(paper.pk)):
        assert data_of(agent.call("paper_retrieve", {"id": key}))["id"] == paper.pk
    assert "'id'" in refusal(agent.call("paper_retrieve", {"id": "first"}))


def test_a_write_is_not_offered_the_filter_of_a_read_in_the_same_function(mount):
    mount(path("it/", api_view(["GET", "DELETE"])(by_alias)), EXPOSE="all")
    assert (list(inputs("get_it")), list(inputs("delete_it"))) == (["all", "q"], [])


def test_a_declaration_can_hide_or_replace_what_is_read(serve):
    class View(APIView):
        @extend_schema(parameters=[OpenApiParameter("a", exclude=True), OpenApiParameter("b", int)])
        def get(self, request):
            return Response([request.GET.get("a"), request.GET.get("b"), request.GET.get("c")])

    serve(View)
    assert inputs("it") == {"b": {"type": "integer"}, "c": {"type": "string"}}
    serve(View, query=Span)
    assert inputs("it").keys() == {"start", "days"}


def test_a_view_that_reads_only_forms_is_sent_one(mount, agent):
    @api_view(["POST"])
    def view(request):
        return Response(shown(request.POST))

    mount(path("it/", view), EXPOSE="all")
    assert data_of(agent.call("post_it", {"body": {"a": "x"}})) == {"a": ["x"]}

"""A view may give its serializer `partial` on any method, which changes what a form means."""

from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from tests.arguments.twins import Papers, file, papers, refusal, serializer_of, validating
from tests.oddities.models import Paper
from tests.support.agent import data_of


class LenientPut(Papers):
    def update(self, request, *args, **kwargs):
        kwargs["partial"] = True
        return super().update(request, *args, **kwargs)


class Upsert(Papers):
    def create(self, request):
        if paper := Paper.objects.filter(code=request.data["code"]).first():
            serializer = self.get_serializer(paper, data=request.data, partial=True)
        else:
            serializer = self.get_serializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        serializer.save()
        return Response(serializer.data)


def test_an_empty_list_that_a_partial_put_would_ignore_is_refused(register, agent, paper):
    register(LenientPut)
    arguments = {"id": paper.pk, "scan": file(), "is_checked": True, "labels": []}
    assert "'labels' cannot be []" in refusal(agent.call("paper_update", arguments))


def test_an_upsert_that_creates_gives_a_boolean_its_default(register, agent):
    register(Upsert)
    arguments = {"code": "b", "title": "Beta", "scan": file()}
    assert data_of(agent.call("paper_create", arguments))["is_public"] is True


def test_an_upsert_that_updates_resets_nothing_and_loses_nothing(register, agent, paper):
    register(Upsert)
    Paper.objects.update(is_public=False, is_checked=False)
    (before,), arguments = papers(), {"code": "a", "scan": file()}
    data_of(agent.call("paper_create", arguments))
    assert papers()[0] | {"scan": False} == before
    assert "'labels' cannot be []" in refusal(
        agent.call("paper_create", arguments | {"labels": []})
    )


def test_a_post_that_reads_only_forms_gets_an_omission_as_a_form_has_it(serve, agent, http):
    poll = serializer_of(
        topic=serializers.CharField(),
        days=serializers.MultipleChoiceField(choices=["mon"], required=False),
    )
    serve(validating(poll, parser_classes=[MultiPartParser]))
    assert data_of(agent.call("it", {"topic": "x"})) == http.post("/it/", {"topic": "x"}).json()

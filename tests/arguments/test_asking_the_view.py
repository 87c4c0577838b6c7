"""A key that the schema lacks is put to the caller's own serializer, with no effect of its own."""

import pytest
from drf_spectacular.utils import PolymorphicProxySerializer
from rest_framework import serializers
from rest_framework.permissions import BasePermission
from rest_framework.response import Response

from tests.arguments.twins import (
    Papers,
    PapersByRole,
    file,
    papers,
    refusal,
    serializer_of,
    shown,
    view_of,
)
from tests.oddities.models import Label
from tests.support.agent import Agent, data_of


class NeedsTenant(PapersByRole):
    def get_serializer_context(self):
        return {**super().get_serializer_context(), "tenant": self.tenant}


class TenantInInitial(NeedsTenant):
    def initial(self, request, *args, **kwargs):
        super().initial(request, *args, **kwargs)
        self.tenant = "acme"


class TenantInDispatch(NeedsTenant):
    def dispatch(self, request, *args, **kwargs):
        self.tenant = "acme"
        return super().dispatch(request, *args, **kwargs)


@pytest.mark.parametrize("viewset", [TenantInInitial, TenantInDispatch])
def test_a_slip_is_named_whatever_the_view_sets_up_first(register, agent, paper, viewset):
    register(viewset)
    result = agent.call("paper_partial_update", {"id": paper.pk, "titel": "x", "pages": 1})
    assert "Did you mean 'title'?" in refusal(result)
    assert papers()[0]["pages"] == 7


def test_a_serializer_that_needs_initial_is_still_asked(register, librarian, paper):
    register(TenantInInitial)
    result = Agent(librarian).call("paper_partial_update", {"id": paper.pk, "staff_note": "x"})
    assert data_of(result)["staff_note"] == "x"


@pytest.mark.django_db(transaction=True)
def test_what_a_permission_writes_is_written_once(register, librarian):
    class Charge(BasePermission):
        def has_permission(self, request, view):
            return Label.objects.create(name="charge")

    register(type("View", (PapersByRole,), {"permission_classes": [Charge]}))
    agent, paper = Agent(librarian), {"code": "b", "title": "Beta"}
    refusal(agent.call("paper_create", {**paper, "titel": "x"}))
    data_of(agent.call("paper_create", {**paper, "staff_note": "x"}))
    assert Label.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_row_can_be_locked_while_its_fields_are_asked_for(register, librarian, paper):
    locking = Papers.queryset.select_for_update()
    register(type("View", (PapersByRole,), {"queryset": locking}))
    arguments = {"id": paper.pk, "staff_note": "x", "titel": "x"}
    assert "'titel'" in refusal(Agent(librarian).call("paper_partial_update", arguments))


def validating_with(serializer_class, declared):
    def handler(self, request):
        serializer = serializer_class(data=request.data, context={"request": request})
        serializer.is_valid(raise_exception=True)
        return Response(shown(serializer.validated_data))

    return view_of("post", handler, {}, request=declared)


def test_a_declared_serializer_that_reads_the_request_takes_a_file(serve, librarian):
    class Scan(serializers.Serializer):
        scan = serializers.FileField()

        def get_fields(self):
            is_staff = self.context["request"].user.is_staff
            return super().get_fields() | ({"note": serializers.CharField()} if is_staff else {})

    serve(validating_with(Scan, Scan))
    data = data_of(Agent(librarian).call("it", {"scan": file(), "note": "x"}))
    assert (data["scan"]["name"], data["note"]) == ("scan.bin", "x")


def test_a_slip_in_a_union_is_named(serve, agent):
    cat = serializer_of("Cat", lives=serializers.IntegerField(default=9))
    dog = serializer_of("Dog", barks=serializers.BooleanField(default=True))
    serve(validating_with(cat, PolymorphicProxySerializer("Pet", [cat, dog], None)))
    assert data_of(agent.call("it", {"body": {"lives": 3}})) == {"lives": 3}
    assert "Did you mean 'lives'?" in refusal(agent.call("it", {"body": {"livse": 3}}))

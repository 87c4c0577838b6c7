"""A serializer that several operations share is described once, unless they could differ."""

import pytest
from rest_framework import serializers, viewsets
from rest_framework.routers import SimpleRouter

from django_mcp import describe_route, tool_manifest


class NoteSerializer(serializers.Serializer):
    title = serializers.CharField()
    owner = serializers.CharField()


class OwnedOnceSerializer(NoteSerializer):
    def get_fields(self):
        fields = super().get_fields()
        if self.context["view"].action != "create":
            del fields["owner"]
        return fields


class Notes(viewsets.ModelViewSet):
    serializer_class = NoteSerializer


class NotesBySerializer(Notes):
    serializer_class = OwnedOnceSerializer


class NotesByView(Notes):
    def get_serializer(self, *args, **kwargs):
        serializer = super().get_serializer(*args, **kwargs)
        if self.action != "create":
            del serializer.fields["owner"]
        return serializer


@pytest.fixture
def schemas(mount):
    def schemas(view):
        router = SimpleRouter()
        router.register("notes", describe_route(prefix="note")(type("View", (view,), {})), "note")
        mount(*router.urls)
        return {tool["name"]: tool["inputSchema"] for tool in tool_manifest()["tools"]}

    return schemas


def test_each_method_keeps_its_own_required_fields(schemas):
    found = schemas(Notes)
    assert set(found["note_create"]["required"]) == {"title", "owner"}
    assert set(found["note_update"]["required"]) == {"id", "title", "owner"}
    assert set(found["note_partial_update"]["required"]) == {"id"}
    assert set(found["note_partial_update"]["properties"]) == {"id", "title", "owner"}


@pytest.mark.parametrize("view", [NotesBySerializer, NotesByView])
def test_fields_that_depend_on_the_action_are_not_shared(schemas, view):
    found = schemas(view)
    assert set(found["note_create"]["properties"]) == {"title", "owner"}
    assert set(found["note_update"]["properties"]) == {"id", "title"}
    assert set(found["note_partial_update"]["properties"]) == {"id", "title"}

"""Views whose schemas fail, or come with a warning."""

from rest_framework import serializers

from django_mcp import describe_route
from tests.support.views import handler, view


class FailingSerializer(serializers.Serializer):
    def get_fields(self):
        raise ZeroDivisionError


class StrangeField(serializers.Field):
    pass


class StrangeSerializer(serializers.Serializer):
    strange = StrangeField()


unschematic = view(post=describe_route(body=FailingSerializer)(handler()))
doubtful = view(post=describe_route(body=StrangeSerializer)(handler()))

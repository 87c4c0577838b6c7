"""Views that tell what reached them, and the comparison of a tool call with its HTTP twin."""

import base64
import json

from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.response import Response
from rest_framework.views import APIView

from tests.oddities.models import Paper
from tests.support.agent import error_of

BYTES = bytes(range(256)) + b"\r\n--boundary--\r\n"


def file(name="scan.bin", content=BYTES, **rest):
    return {"filename": name, "content_base64": base64.b64encode(content).decode(), **rest}


def http_file(name="scan.bin", content=BYTES, content_type="application/octet-stream"):
    return SimpleUploadedFile(name, content, content_type)


def shown(value):
    """Return parsed or validated data as JSON can carry it."""
    if isinstance(value, UploadedFile):
        return {"name": value.name, "type": value.content_type, "hex": value.read().hex()}
    if hasattr(value, "getlist"):
        return {key: shown(value.getlist(key)) for key in value}
    if isinstance(value, dict):
        return {key: shown(member) for key, member in value.items()}
    if isinstance(value, list | set):
        return [shown(item) for item in (sorted(value) if isinstance(value, set) else value)]
    return value if isinstance(value, str | int | float | None) else str(value)


def view_of(method, handler, attributes, **schema):
    handler = extend_schema(responses=None, **schema)(handler)
    return type("View", (APIView,), {method: handler, **attributes})


def echo(method="get", *, attributes=None, **schema):
    """Make a view that answers with its path values, query and parsed body."""

    def handler(self, request, **kwargs):
        parts = {"path": kwargs, "query": request.query_params, "body": request.data}
        return Response(shown(parts))

    return view_of(method, handler, attributes or {}, **schema)


def validating(serializer_class, method="post", *, many=False, **attributes):
    """Make a view that answers with what its serializer has validated."""

    def handler(self, request, **kwargs):
        serializer = serializer_class(data=request.data, partial=method == "patch", many=many)
        serializer.is_valid(raise_exception=True)
        return Response(shown(serializer.validated_data))

    return view_of(method, handler, attributes, request=serializer_class(many=many))


def serializer_of(name="Input", **fields):
    return type(f"{name}Serializer", (serializers.Serializer,), fields)


class PaperSerializer(serializers.ModelSerializer):
    class Meta:
        model = Paper
        exclude = ["staff_note", "is_featured"]


class StaffPaperSerializer(serializers.ModelSerializer):
    class Meta:
        model = Paper
        fields = serializers.ALL_FIELDS


class Papers(viewsets.ModelViewSet):
    queryset = Paper.objects.all()
    serializer_class = PaperSerializer
    pagination_class = None


class PapersByRole(Papers):
    def get_serializer_class(self):
        return StaffPaperSerializer if self.request.user.is_staff else PaperSerializer


def refusal(result):
    """Return the message of a call that was refused for its arguments."""
    error = error_of(result)
    assert error["status"] == 400
    assert isinstance(error["error"], str), error
    return error["error"]


def outcome_of_call(result):
    """Return (the status of a failure, or None; the data)."""
    data = json.loads(result["content"][0]["text"]) if result["content"] else None
    return (data["status"], data["error"]) if result.get("isError") else (None, data)


def outcome_of_response(response):
    status = None if response.status_code < 300 else response.status_code
    return status, response.json() if response.content else None


def papers():
    """Return every paper, but for its key: PostgreSQL does not take a key back."""
    rows = Paper.objects.order_by("code")
    return [
        {**row, "id": None, "scan": bool(paper.scan) and paper.scan.read()}
        | {"labels": [label.pk for label in paper.labels.all()]}
        for paper, row in zip(rows, rows.values(), strict=True)
    ]


def without_keys(data):
    if isinstance(data, list):
        return [without_keys(item) for item in data]
    return {k: v for k, v in data.items() if k not in ("id", "scan")} if data else data


def assert_twins(call, request):
    """Make a request, undo it, make a call, and require the same answer and the same papers."""
    with transaction.atomic():
        status, expected = outcome_of_response(request())
        state = papers()
        transaction.set_rollback(True)
    failure, data = outcome_of_call(call())
    assert (failure, without_keys(data)) == (status, without_keys(expected))
    assert papers() == state
    return data

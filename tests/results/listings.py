"""Views that list the same rows under each kind of pagination."""

from rest_framework import generics, pagination, serializers
from rest_framework.response import Response


class Verbatim(serializers.Serializer):
    def to_representation(self, instance):
        return instance


class Numbered(pagination.PageNumberPagination):
    page_size = 7
    page_size_query_param = "page_size"


class Limited(pagination.LimitOffsetPagination):
    default_limit = 7


class Cursored(pagination.CursorPagination):
    page_size = 7
    ordering = "id"


class Linked(Numbered):
    def get_paginated_response(self, data):
        links = {"prev": self.get_previous_link(), "next": self.get_next_link()}
        header = ", ".join(f'<{url}>; rel="{rel}"' for rel, url in links.items() if url)
        return Response(data, headers={"Link": header})


class Unlinked(Numbered):
    def get_paginated_response(self, data):
        return Response({"total": self.page.paginator.count, "tasks": data})


class Wrapped(Numbered):
    def get_paginated_response(self, data):
        return Response({"status": "ok", "data": super().get_paginated_response(data).data})


def enveloped(envelope, base=Numbered, **attributes):
    """Make a paginator that answers with what a function of its rows gives."""
    respond = lambda self, data: Response(envelope(data))  # noqa: E731
    return type("Enveloped", (base,), {"get_paginated_response": respond, **attributes})


PAGINATORS = [Numbered, Limited, Cursored, Linked, Unlinked, Wrapped, None]


class Table(list):
    """As much of a queryset as cursor pagination uses."""

    def order_by(self, *names):
        return self

    def filter(self, id__gt):
        return Table(row for row in self if row["id"] > int(id__gt))


class Parity:
    def filter_queryset(self, request, queryset, view):
        wanted = request.query_params.get("parity")
        return Table(row for row in queryset if not wanted or row["id"] % 2 == int(wanted))

    def get_schema_operation_parameters(self, view):
        return [
            {"name": "parity", "in": "query", "schema": {"type": "integer"}},
            {"name": "remark", "in": "query", "schema": {"type": "string"}},
        ]


def listing(rows, paginator=Numbered):
    class Listing(generics.ListAPIView):
        serializer_class = Verbatim
        pagination_class = paginator
        filter_backends = [Parity]

        def get_queryset(self):
            return Table(rows)

    return Listing


def numbered(count, size=0):
    return [{"id": index, "text": "x" * size} for index in range(count)]

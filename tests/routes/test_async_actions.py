"""Viewsets whose standard actions go by async names, such as adrf's alist and adestroy."""

from django.urls import path
from rest_framework.filters import SearchFilter
from rest_framework.pagination import PageNumberPagination
from rest_framework.viewsets import ModelViewSet

from django_mcp import describe_route
from testproject.library.models import Book
from testproject.library.serializers import BookSerializer
from tests.support.views import Open, call, inputs, tools


class Books(Open, ModelViewSet):
    queryset = Book.objects.all()
    serializer_class = BookSerializer
    filter_backends = [SearchFilter]
    pagination_class = PageNumberPagination

    def alist(self, request):
        page = self.apaginate_queryset(self.afilter_queryset(self.get_queryset()))
        return self.get_paginated_response([book.pk for book in page])

    def aretrieve(self, request, pk):
        return self.aget_object()

    def aget_object(self):
        return self.afilter_queryset(self.get_queryset()).get()

    def afilter_queryset(self, queryset):
        return self.filter_queryset(queryset)

    def apaginate_queryset(self, queryset):
        return self.paginator.paginate_queryset(queryset, self.request)

    adestroy = partial_aupdate = aretrieve


def routes(viewset):
    one = viewset.as_view({"get": "aretrieve", "patch": "partial_aupdate", "delete": "adestroy"})
    return path("books/", viewset.as_view({"get": "alist"})), path("books/<pk>/", one)


def test_the_list_has_its_filters_and_leads_to_its_next_page(mount, books, monkeypatch):
    monkeypatch.setattr(PageNumberPagination, "page_size", 2)
    mount(*routes(Books), EXPOSE="all")
    assert list(inputs("get_books")) == ["page", "search"]
    assert list(inputs("get_books__id")) == ["id"]
    assert call("get_books")["_mcp"]["next"] == {"page": 2}


def test_an_action_is_excluded_by_its_usual_name(mount):
    closing = describe_route(actions=["destroy", "partial_update"], exclude=True)
    mount(*routes(closing(type("Closed", (Books,), {}))), EXPOSE="all")
    assert list(tools()) == ["get_books", "get_books__id"]

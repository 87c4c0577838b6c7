"""A made-up API with the shapes that large ones have."""

from django.urls import include, path
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from tests.support.agent import data_of

NOUNS = [
    *("customers", "customer-groups", "invoices", "invoice-lines", "purchase-orders", "statuses"),
    *("repositories", "webhooks", "warehouses", "policies", "couriers", "coupons", "taxes"),
]


class ThingSerializer(serializers.Serializer):
    name = serializers.CharField()


class CustomerSerializer(ThingSerializer):
    nickname = serializers.CharField()


class Things(viewsets.GenericViewSet):
    serializer_class = ThingSerializer
    pagination_class = None

    def answer(self, request, **kwargs):
        return Response({"route": f"{request.method} {request.path}", "body": request.data})

    list = retrieve = create = update = partial_update = destroy = answer

    @action(detail=True, methods=["get", "post"])
    def notes(self, request, pk):
        return self.answer(request)


class Customers(Things):
    serializer_class = CustomerSerializer


class Invoices(Things):
    @action(detail=True, methods=["post"])
    def cancel(self, request, pk):
        return self.answer(request)

    @action(detail=True, methods=["post"])
    def void(self, request, pk):
        """Write a debt off as hopeless."""
        return self.answer(request)


def shop_urls():
    """106 operations."""
    router = SimpleRouter()
    for noun in NOUNS:
        viewset = {"customers": Customers, "invoices": Invoices}.get(noun, Things)
        router.register(noun, viewset, basename=noun)
    return path("api/", include(router.urls))


def found(agent, query, **arguments):
    tools = data_of(agent.call("search_tools", {"query": query, **arguments}))["tools"]
    return [tool["name"] for tool in tools]

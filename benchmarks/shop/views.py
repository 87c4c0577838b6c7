from typing import Any

from rest_framework import serializers, viewsets

from benchmarks.shop.data import ROWS
from benchmarks.shop.models import Product


def make_viewset(noun: str) -> type[viewsets.ModelViewSet[Product]]:
    """Return six operations, with classes of their own as each resource of a real API has."""

    class Serializer(serializers.ModelSerializer[Product]):
        class Meta:
            model = Product
            fields = "__all__"

    class ViewSet(viewsets.ModelViewSet[Product]):
        __doc__ = f"The {noun} in the shop."
        queryset = Product.objects.all()
        serializer_class = Serializer

        def get_queryset(self) -> Any:
            rows = super().get_queryset()
            return rows[:ROWS] if self.action == "list" else rows

    Serializer.__name__ = f"{noun.title()}Serializer"
    ViewSet.__name__ = f"{noun.title()}ViewSet"
    return ViewSet

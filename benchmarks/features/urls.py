"""The shop, with a view for each feature that a plain viewset does not reach."""

from hashlib import sha256
from typing import Any

from django.urls import include, path
from rest_framework import generics, serializers
from rest_framework.decorators import api_view
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response

from benchmarks.shop import urls as shop
from benchmarks.shop.models import Product
from django_mcp import (
    MCPView,
    Server,
    describe_prompt,
    describe_resource,
    describe_route,
    get_context,
)


class ProductSerializer(serializers.ModelSerializer[Product]):
    class Meta:
        model = Product
        fields = "__all__"


class Products(generics.GenericAPIView[Product]):
    queryset = Product.objects.all()
    serializer_class = ProductSerializer


@describe_route(name="pages")
class Pages(Products, generics.ListAPIView[Product]):
    pagination_class = LimitOffsetPagination


@describe_resource("product://{id}")
class Sheet(Products, generics.RetrieveAPIView[Product]):
    pass


@describe_route(name="checked", confirm=True)
class Checked(Products, generics.RetrieveAPIView[Product]):
    pass


@describe_route(name="slow", progress=True)
class Slow(Products, generics.RetrieveAPIView[Product]):
    def get(self, request: Request, pk: int) -> Response:
        for step in range(3):
            get_context(request).progress(step, 3)
        return self.retrieve(request)


@describe_prompt("advertise")
class Advert(Products):
    def get(self, request: Request, pk: int) -> Response:
        return Response(f"Write an advert for {self.get_serializer(self.get_object()).data}.")


@describe_route(name="validate", body=ProductSerializer(many=True))
@api_view(["POST"])
def validate(request: Request) -> Response:
    rows = ProductSerializer(data=request.data, many=True)
    rows.is_valid(raise_exception=True)
    return Response({"valid": len(rows.validated_data)})


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


@describe_route(name="upload", body=UploadSerializer)
@api_view(["POST"])
def upload(request: Request) -> Response:
    return Response({"sha256": sha256(request.data["file"].read()).hexdigest()})


urlpatterns = [
    path("", include("django_mcp.urls")),
    path("whole/", MCPView.as_view(server=Server(max_result_bytes=None))),
    path("search/", MCPView.as_view(server=Server(catalog="search"))),
    path("twice/", MCPView.as_view(server=Server(permission_classes=[IsAdminUser]))),
    path("pages/", Pages.as_view()),
    path("sheets/<int:pk>/", Sheet.as_view()),
    path("checked/<int:pk>/", Checked.as_view()),
    path("slow/<int:pk>/", Slow.as_view()),
    path("adverts/<int:pk>/", Advert.as_view()),
    path("validate/", validate),
    path("upload/", upload),
    path("api/", include(shop.router.urls)),
]

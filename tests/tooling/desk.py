"""A small API with one of everything that the tooling must cope with."""

from django.http import HttpResponse
from django.urls import path
from rest_framework import serializers
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import IsAdminUser
from rest_framework.response import Response

from django_mcp import describe_prompt, describe_resource, describe_route, get_context

done = []


class NoteSerializer(serializers.Serializer):
    text = serializers.CharField()


@describe_route(name="whoami")
@api_view(["GET"])
def whoami(request):
    return Response(
        {
            "user": request.user.username,
            "staff": request.user.is_staff,
            "url": request.build_absolute_uri(),
            "headers": dict(request.headers),
        }
    )


@describe_route(name="write", body=NoteSerializer)
@api_view(["POST"])
def write(request):
    note = NoteSerializer(data=request.data)
    note.is_valid(raise_exception=True)
    done.append(note.data["text"])
    return Response(note.data, status=201, headers={"X-New-Token": "fresh-secret"})


@describe_route(name="shred", confirm=True)
@api_view(["DELETE"])
def shred(request):
    done.append("shredded")
    return Response(status=204)


@describe_route(name="sign")
@api_view(["GET"])
def sign(request):
    return Response(get_context(request).elicit("Sign as?", NoteSerializer))


@describe_route(name="count", progress=True)
@api_view(["GET"])
def count(request):
    for step in (1, serializers.DecimalField(2, 1).to_internal_value("1.5")):
        get_context(request).progress(step, 2)
    return Response([1, 2])


@describe_route(name="plain")
@api_view(["GET"])
def plain(request):
    return HttpResponse("12\x1b[0m" if request.headers.get("X-Odd") else "12", "text/plain")


@describe_route(name="picture")
@api_view(["GET"])
def picture(request):
    return HttpResponse(b"PNG", "image/png")


@describe_route(name="crash")
@api_view(["GET"])
def crash(request):
    raise ZeroDivisionError


@describe_route(name="vault")
@api_view(["GET"])
@permission_classes([IsAdminUser])
def vault(request):
    return Response({})


@describe_resource("drawer://{label}", name="drawer")
@api_view(["GET"])
def drawer(request, label):
    return Response({"label": label}, status=404 if label == "missing" else 200)


@describe_prompt("draft", query=NoteSerializer, complete={"text": ["memo"]})
@api_view(["GET"])
def draft(request):
    return Response(f"Draft a {request.query_params['text']}.")


_VIEWS = (whoami, write, shred, sign, count, plain, picture, crash, vault, draft)
urlpatterns = [
    *(path(f"{view.cls.__name__}/", view) for view in _VIEWS),
    path("drawers/<str:label>/", drawer),
]

"""Private names of Django and DRF that the package relies on.

If one of these fails after an upgrade, docs/architecture.md says which file to revisit.
"""

import io

from asgiref.sync import async_to_sync
from django.contrib.auth.middleware import AuthenticationMiddleware, get_user
from django.core.handlers.base import BaseHandler
from django.http import FileResponse, HttpResponse
from rest_framework import generics, pagination, permissions, serializers
from rest_framework.request import Request


def test_a_response_keeps_what_to_close_in_resource_closers():
    file = io.BytesIO()
    assert file.close in FileResponse(file)._resource_closers


def test_the_handler_runs_view_middleware_inside_get_response(rf):
    handler, answer = BaseHandler(), HttpResponse()
    handler.load_middleware()
    handler._view_middleware.append(lambda *view: answer)
    assert handler._get_response(rf.get("/api/stats/")) is answer


def test_a_request_keeps_its_body_in_body_and_reads_from_stream(rf):
    kept, streamed = rf.post("/"), rf.post("/")
    kept._body, streamed._stream = b"kept", io.BytesIO(b"streamed")
    assert (kept.body, streamed.read()) == (b"kept", b"streamed")


def test_auth_middleware_takes_the_user_from_cached_user(rf, django_user_model):
    request, user = rf.get("/"), django_user_model()
    request.session, request._cached_user, request._acached_user = {}, user, user
    AuthenticationMiddleware(HttpResponse).process_request(request)
    assert request.user.is_authenticated
    assert request.user._wrapped is get_user(request) is user
    assert async_to_sync(request.auser)() is user


def test_drf_takes_a_forced_user_and_hands_it_to_the_django_request(rf, django_user_model):
    request, user = rf.get("/"), django_user_model()
    request._force_auth_user, request._force_auth_token = user, "token"
    wrapped = Request(request)
    assert wrapped.user is user
    assert wrapped._request is request
    assert (request.user, request.auth) == (user, "token")


def test_a_generic_view_keeps_its_paginator_in_paginator():
    view = generics.GenericAPIView(pagination_class=pagination.CursorPagination)
    assert view.paginator is view._paginator


def test_a_serializer_keeps_its_fields_and_what_it_was_made_with():
    class Note(serializers.Serializer):
        text = serializers.CharField()

    note = Note("instance", partial=True)
    assert list(Note._declared_fields) == ["text"]
    assert (note._args, note._kwargs) == (("instance",), {"partial": True})


def test_model_permissions_pass_a_view_that_ignores_them(rf, django_user_model):
    request, view = rf.post("/"), generics.GenericAPIView(_ignore_model_permissions=True)
    request.user = django_user_model()
    assert permissions.DjangoModelPermissions().has_permission(request, view)
    assert callable(permissions.DjangoModelPermissions._queryset)

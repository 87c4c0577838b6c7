"""The private names of Django and DRF that the dispatcher relies on.

If one of these fails after an upgrade, it says which part of django_mcp.dispatch to revisit.
"""

import io

from django.contrib.auth.middleware import AuthenticationMiddleware, get_user
from django.core.handlers.base import BaseHandler
from django.http import FileResponse, HttpResponse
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
    request.session, request._cached_user = {}, user
    AuthenticationMiddleware(HttpResponse).process_request(request)
    assert request.user.is_authenticated
    assert request.user._wrapped is get_user(request) is user


def test_drf_takes_a_forced_user_and_hands_it_to_the_django_request(rf, django_user_model):
    request, user = rf.get("/"), django_user_model()
    request._force_auth_user, request._force_auth_token = user, "token"
    wrapped = Request(request)
    assert wrapped.user is user
    assert wrapped._request is request
    assert (request.user, request.auth) == (user, "token")

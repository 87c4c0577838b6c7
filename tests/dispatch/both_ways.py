"""One request, made over plain HTTP or as a tool call, with answers that can be compared."""

import json
import re
from typing import Any, NamedTuple

from django.middleware.csrf import get_token
from django.test import Client, RequestFactory
from rest_framework.response import Response
from rest_framework.views import APIView

from tests.support.agent import Agent, data_of, error_of, token_header


class Answer(NamedTuple):
    #: 200 for any success, as a result does not say which.
    status: int
    data: Any


class Visitor:
    """One caller. Further keywords go to django.test.Client."""

    def __init__(self, user=None, *, headers=None, **options):
        self.headers = {**(token_header(user) if user else {}), **(headers or {})}
        self.client = Client(raise_request_exception=False, enforce_csrf_checks=True, **options)
        self.agent = Agent(client=self.client, headers=self.headers)

    def http(self, method, path, body=None):
        content = "" if body is None else json.dumps(body)
        response = self.client.generic(
            method, path, content, "application/json", headers=self.headers
        )
        is_json = response.get("Content-Type") == "application/json"
        status = 200 if response.status_code < 300 else response.status_code
        return Answer(status, response.json() if is_json else None)

    def tool(self, name, arguments=None):
        result = self.agent.call(name, arguments)
        if not result.get("isError"):
            return Answer(200, data_of(result) if result["content"] else None)
        failure = error_of(result)
        # In place of a page, a result has a fixed sentence.
        error = failure["error"]
        return Answer(failure["status"], None if isinstance(error, str) else error)

    def same(self, method, path, name=None, arguments=None, body=None):
        """Ask both ways, and return the answer that they must agree on."""
        name = name or f"{method.lower()}_{re.sub('[^a-z0-9]', '_', path.strip('/'))}"
        answer = self.tool(name, {**(arguments or {}), **(body or {})})
        assert answer == self.http(method, path, body)
        return answer


def browser(user, *, csrf=True, **headers):
    """A caller with a session cookie."""
    token = get_token(request := RequestFactory().get("/"))
    visitor = Visitor(headers={"X-CSRFToken": token, **headers} if csrf else headers)
    visitor.client.force_login(user)
    visitor.client.cookies["csrftoken"] = request.META["CSRF_COOKIE"]
    return visitor


def view_of(answer, **options):
    """Make a view for GET and POST from a function of the request that returns data."""

    def handler(self, request, **kwargs):
        outcome = answer(request, **kwargs)
        return outcome if hasattr(outcome, "status_code") else Response(outcome)

    return type("Probe", (APIView,), {"get": handler, "post": handler}).as_view(**options)


def who(request):
    return {"user": request.user.username}


def dotted(function):
    return f"{function.__module__}.{function.__name__}"

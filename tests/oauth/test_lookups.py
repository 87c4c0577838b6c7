"""A view takes the endpoint's look-up of a token only where its own would find the same."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from oauth2_provider.contrib.rest_framework import OAuth2Authentication
from oauth2_provider.models import AccessToken
from rest_framework.response import Response

from tests.oauth.clients import agent_with, bearer, stored_token
from tests.oauth.notes import notes_at
from tests.support.agent import data_of, error_of

pytestmark = pytest.mark.usefixtures("site")


def own_middleware(get_response):
    return get_response


def lookups_for(agent):
    with CaptureQueriesContext(connection) as queries:
        assert data_of(agent.call("notes_get")) == {"user": "reader"}
    return sum(AccessToken._meta.db_table in query["sql"] for query in queries)


def test_each_call_loads_its_token_once(reader):
    agent = agent_with(stored_token(reader))
    assert [lookups_for(agent), lookups_for(agent)] == [1, 1]


def test_behind_the_projects_own_middleware_the_view_looks_for_itself(site, settings, reader):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.own_middleware"]
    site()
    assert lookups_for(agent_with(stored_token(reader))) == 2


def test_another_token_for_the_view_is_judged_as_itself(site, reader):
    site(HEADERS=lambda context: bearer("another"))
    assert error_of(agent_with(stored_token(reader)).call("notes_get"))["status"] == 401


def test_a_token_that_the_view_revokes_is_gone_at_once(site, reader):
    def get(self, request):
        request.auth.revoke()
        return Response({"valid": bool(OAuth2Authentication().authenticate(request))})

    site(notes_at("leave", {"get": get}))
    assert data_of(agent_with(stored_token(reader)).call("leave_get")) == {"valid": False}


def test_a_call_that_reaches_no_view_leaves_no_token_behind(reader):
    agent = agent_with(stored_token(reader))
    assert error_of(agent.call("notes_get", {"unknown": 1}))["status"] == 400
    AccessToken.objects.all().delete()
    assert agent.post("tools/list").status_code == 401

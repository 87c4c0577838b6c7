"""A task has a URL wherever the project has put ours."""

from types import SimpleNamespace

import pytest
from django.conf.urls.i18n import i18n_patterns
from django.test import Client
from django.urls import include, path, register_converter
from django.urls.converters import StringConverter
from rest_framework.decorators import api_view

from django_mcp import describe_route
from django_mcp.contrib.tasks import TaskResponse
from tests.support.agent import data_of, token_header
from tests.tasks import jobs


class ShopConverter(StringConverter):
    def to_python(self, value):
        return SimpleNamespace(slug=value)

    def to_url(self, value):
        return value.slug


register_converter(ShopConverter, "task_shop")


@describe_route(name="start")
@api_view(["POST"])
def start(request, **kwargs):
    return TaskResponse(jobs.give.enqueue({"rows": 3}))


@pytest.mark.parametrize(
    ("prefix", "filled", "arguments"),
    [
        ("api/", "api/", {}),
        ("<tenant>/", "caf%C3%A9/", {"tenant": "café"}),
        ("<task_shop:shop>/", "north/", {"shop": "north"}),
        ("v<int:edition>/", "v2/", {"edition": 2}),
    ],
)
def test_under_a_prefix_and_a_namespace(mount, reader, agent, work, prefix, filled, arguments):
    mount(path(prefix, include(([path("start/", start), jobs.TASK_URLS], "api"))))
    browser = Client(headers=token_header(reader))
    started = browser.post(f"/{filled}start/").json()
    task_id = data_of(agent.call("start", arguments))["task_id"]
    work()
    assert started["url"] == f"http://testserver/{filled}tasks/{started['id']}/"
    assert browser.get(started["url"]).json()["result"] == {"rows": 3}
    assert data_of(agent.call("get_task", {"task_id": task_id})) == {"rows": 3}


def test_a_task_is_unknown_under_another_tenants_prefix(mount, reader):
    mount(path("<tenant>/", include([path("start/", start), jobs.TASK_URLS])))
    browser = Client(headers=token_header(reader))
    url = browser.post("/north/start/").json()["url"]
    assert browser.get(url).status_code == 200
    assert browser.get(url.replace("/north/", "/south/")).status_code == 404


def test_under_a_language_prefix(mount, owner, settings):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, "django.middleware.locale.LocaleMiddleware"]
    mount(path("start/", start), *i18n_patterns(jobs.TASK_URLS))
    assert owner.get(owner.start())["status"] == "working"


def test_a_views_own_task_id_is_not_taken_for_ours(mount, owner):
    mount(path("jobs/<task_id>/", start), jobs.TASK_URLS)
    assert owner.get(owner.call("start", {"task_id": "7"})["taskId"])["status"] == "working"

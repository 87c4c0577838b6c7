"""A task is its owner's alone, however the owner signs in."""

import base64
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import AnonymousUser
from django.test import Client
from django_tasks_db.models import DBTaskResult
from rest_framework.authentication import BaseAuthentication, BasicAuthentication
from rest_framework.permissions import AllowAny

from django_mcp import Caller, Server
from tests.oauth.conftest import assistant, site  # noqa: F401
from tests.oauth.notes import AUTHENTICATORS
from tests.support.agent import data_of, error_of, token_header
from tests.tasks import jobs
from tests.tasks.callers import TaskAgent

CSRF_TOKEN = "a" * 32
OPEN = {"view": {"permission": AllowAny}, "PERMISSION_CLASSES": [AllowAny]}


def status_for(caller, task_id):
    result = Server().call_tool("get_task", {"task_id": task_id}, caller)
    return error_of(result)["status"] if result.get("isError") else data_of(result)["status"]


def test_another_callers_handle_looks_like_an_unknown_one(offer, owner, librarian, client):
    offer(jobs.give, 1)
    task_id, other = owner.start(), TaskAgent(librarian)
    for method in ("tasks/get", "tasks/update", "tasks/cancel"):
        assert other.error(method, task_id) == other.error(method, "nonsense")
    for tool in ("get_task", "cancel_task"):
        assert other.call(tool, {"task_id": task_id}) == other.call(tool, {"task_id": "nonsense"})
    for send in (client.get, client.delete):
        for headers in (token_header(librarian), {}):
            theirs, unknown = (send(f"/tasks/{id}/", headers=headers) for id in (task_id, "x"))
            assert (theirs.status_code, theirs.content) == (404, unknown.content)
    assert owner.get(task_id)["status"] == "working"


def test_the_owner_is_known_by_any_way_of_signing_in(offer, reader, neighbour):
    offer(jobs.give, 1)
    by_header = Caller.local(headers=token_header(reader))
    browser = Client()
    browser.force_login(reader)
    browser.cookies["csrftoken"] = CSRF_TOKEN
    by_session = TaskAgent(client=browser, headers={"X-CSRFToken": CSRF_TOKEN})
    task_ids = [
        TaskAgent(reader).start(),
        by_session.start(),
        browser.post("/start/").json()["id"],
        *(
            data_of(Server().call_tool("start", {}, caller))["task_id"]
            for caller in (by_header, Caller.local(user=reader))
        ),
    ]
    for task_id in task_ids:
        assert TaskAgent(reader).get(task_id)["status"] == "working"
        assert by_session.get(task_id)["status"] == "working"
        assert status_for(by_header, task_id) == "working"
        assert status_for(Caller.local(user=reader), task_id) == "working"
        assert status_for(Caller.local(user=neighbour), task_id) == 404
        assert status_for(Caller.local(), task_id) == 404


def test_a_revoked_credential_reads_nothing(offer, owner, reader):
    offer(jobs.give, 1)
    task_id, caller = owner.start(), Caller.local(headers=token_header(reader))
    reader.auth_token.delete()
    assert status_for(caller, task_id) == 401


def test_a_session_needs_its_csrf_token_to_cancel(offer, owner, reader):
    offer(jobs.give, 1)
    task_id, browser = owner.start(), Client(enforce_csrf_checks=True)
    browser.force_login(reader)
    assert browser.delete(f"/tasks/{task_id}/").status_code == 403
    browser.cookies["csrftoken"] = CSRF_TOKEN
    agent = TaskAgent(client=browser, headers={"X-CSRFToken": CSRF_TOKEN})
    agent.cancel(task_id)
    assert agent.get(task_id)["status"] == "cancelled"


def test_a_view_with_authenticators_of_its_own_is_polled_with_them(offer, reader, client):
    offer(jobs.give, 1, view={"authenticators": [BasicAuthentication]})
    reader.set_password("secret")
    reader.save()
    headers = {"Authorization": f"Basic {base64.b64encode(b'reader:secret').decode()}"}
    started = client.post("/start/", headers=headers).json()
    assert client.get(started["url"], headers=headers).json()["status"] == "working"
    assert status_for(Caller.local(headers=headers), started["id"]) == "working"
    assert client.get(started["url"], headers=token_header(reader)).status_code == 404


def test_an_open_view_behind_a_closed_endpoint_has_an_owner(offer, owner, neighbour, client):
    offer(jobs.give, 1, view={"authenticators": [], "permission": AllowAny})
    task_id = owner.start()
    assert owner.get(task_id)["status"] == "working"
    assert TaskAgent(neighbour).error("tasks/get", task_id)["code"] == -32602
    assert client.get(f"/tasks/{task_id}/").status_code == 404


def test_an_anonymous_task_is_for_whoever_holds_its_very_handle(offer):
    offer(jobs.give, 1, **OPEN)
    stranger = TaskAgent()
    first, second = stranger.start(), stranger.start()
    stranger.cancel(first)
    assert [stranger.get(each)["status"] for each in (first, second)] == ["cancelled", "working"]
    spliced = f"{second.partition(':')[0]}:{first.partition(':')[2]}"
    for guess in (spliced, second.partition(":")[0], str(DBTaskResult.objects.first().pk)):
        assert stranger.error("tasks/get", guess)["code"] == -32602


@pytest.mark.parametrize(
    "token_of", [lambda name: SimpleNamespace(application_id=name), lambda name: {"sub": name}]
)
def test_a_machine_with_no_user_keeps_its_task_when_its_token_changes(offer, token_of):
    class Machines(BaseAuthentication):
        def authenticate(self, request):
            return AnonymousUser(), token_of(request.headers["Authorization"].split()[0])

    def machine(credentials):
        return TaskAgent(headers={"Authorization": credentials})

    offer(jobs.give, 1, **OPEN | {"view": {"permission": AllowAny, "authenticators": [Machines]}})
    task_id = machine("alpha 1").start()
    assert machine("alpha 2").get(task_id)["status"] == "working"
    assert machine("beta 1").error("tasks/get", task_id)["code"] == -32602


def test_a_key_that_no_authenticator_knows_still_owns_its_task(offer):
    offer(jobs.give, 1, **OPEN)
    first, second = (TaskAgent(headers={"Authorization": f"Api-Key {key}"}) for key in "ab")
    task_id = first.start()
    assert first.get(task_id)["status"] == "working"
    assert second.error("tasks/get", task_id)["code"] == -32602


def test_oauth_outlasts_a_refresh_and_cancels_only_with_the_write_scope(site, assistant):  # noqa: F811
    def holder(token):
        return TaskAgent(headers={"Authorization": f"Bearer {token}"})

    start = jobs.starter(lambda request: jobs.give.enqueue(1), authenticators=AUTHENTICATORS)
    site(start, jobs.TASK_URLS)
    tokens = assistant.tokens(scope="mcp:read mcp:write")
    task_id = holder(tokens["access_token"]).start()
    renewed = holder(assistant.refresh(tokens)["access_token"])
    reading = holder(assistant.token(scope="mcp:read"))
    call = {"name": "cancel_task", "arguments": {"task_id": task_id}}
    for refusal in (
        reading.post("tasks/cancel", {"taskId": task_id}),
        reading.post("tools/call", call),
    ):
        assert "insufficient_scope" in refusal["WWW-Authenticate"]
    assert reading.get(task_id)["status"] == "working"
    renewed.cancel(task_id)
    assert renewed.get(task_id)["status"] == "cancelled"


def test_a_handle_outlasts_a_rotation_of_the_secret_key(offer, owner, settings):
    offer(jobs.give, 1)
    task_id, old = owner.start(), settings.SECRET_KEY
    settings.SECRET_KEY = "another key"
    assert owner.error("tasks/get", task_id)["code"] == -32602
    settings.SECRET_KEY_FALLBACKS = [old]
    assert owner.get(task_id)["status"] == "working"


def test_no_credential_is_queued_or_put_in_the_handle(offer, owner, reader):
    offer(jobs.give, 1)
    payload = base64.urlsafe_b64decode(owner.start().partition(":")[0] + "==").decode()
    for text in (payload, str(DBTaskResult.objects.values().get())):
        assert reader.auth_token.key not in text
        assert reader.username not in text

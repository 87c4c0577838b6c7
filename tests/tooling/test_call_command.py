"""manage.py mcp_call."""

import json

import pytest
from django.core.management import CommandError


@pytest.fixture
def call(desk, manage, reader):
    def call(*args, **options):
        return manage("mcp_call", *args, **{"user": "reader"} | options)

    return call


def test_it_prints_the_data_and_nothing_else(call, manage, desk):
    assert call("write", '{"text": "é"}') == '{\n  "text": "é"\n}\n'
    assert (desk, manage.err) == (["é"], "")


def test_arguments_can_come_from_stdin(call):
    assert json.loads(call("write", "-", typed='{"text": "a"}')) == {"text": "a"}


def test_each_kind_of_result_is_printed_in_its_own_form(call):
    assert json.loads(call("count")) == [1, 2]
    assert call("plain") == "12\n"
    assert json.loads(call("picture"))[0]["mimeType"] == "image/png"


def test_the_apis_text_cannot_command_a_terminal(call):
    assert call("plain", header=["X-Odd: 1"], terminal=True) == "12\\u001b[0m\n"
    assert call("plain", header=["X-Odd: 1"]) == "12\x1b[0m\n"


def test_an_error_is_printed_and_fails_the_command(call, manage):
    with pytest.raises(CommandError, match="vault failed with status 403"):
        call("vault")
    assert json.loads(manage.out)["status"] == 403


def test_a_near_miss_is_given_the_right_name(call):
    with pytest.raises(CommandError, match="Did you mean 'whoami'"):
        call("who_am_i")


@pytest.mark.parametrize("arguments", ["{text: 1}", "[]", ""])
def test_arguments_must_be_a_json_object(call, arguments):
    with pytest.raises(CommandError, match="must be a JSON object"):
        call("write", arguments)


def test_it_refuses_to_guess_who_calls(call):
    with pytest.raises(CommandError, match="Say who is calling"):
        call("whoami", user=None)


def test_verbosity_shows_the_request_without_credentials(call, manage, reader, monkeypatch):
    monkeypatch.setenv("DJANGO_MCP_AUTHORIZATION", f"Token {reader.auth_token.key}")
    headers = ["Cookie: a=cookie-secret", "X-Whatever: header-secret"]
    out = call("write", '{"text": "a"}', user=None, header=headers, verbosity=2)
    shown = manage.err.splitlines()
    assert shown[0] == "> POST /write/"
    assert {'> {"text":"a"}', "> Authorization: (hidden)", "< 201 Created"} <= set(shown)
    assert "secret" not in manage.err
    assert reader.auth_token.key not in manage.err
    assert json.loads(out) == {"text": "a"}


def test_verbosity_says_when_there_was_no_request(call, manage):
    with pytest.raises(CommandError):
        call("whoami", '{"unknown": 1}', verbosity=2)
    assert "No request" in manage.err


def test_a_confirmation_is_never_assumed(call, desk):
    with pytest.raises(CommandError, match="Pass --yes"):
        call("shred", typed="y\n")
    assert desk == []
    assert call("shred", "--yes") == ""
    assert desk == ["shredded"]


def test_a_person_at_a_terminal_is_asked(call, manage, desk):
    with pytest.raises(CommandError, match="403"):
        call("shred", terminal=True, typed="\n")
    assert ("DELETE /shred/" in manage.err, desk) == (True, [])
    call("shred", terminal=True, typed="y\n")
    assert desk == ["shredded"]


def test_a_form_is_filled_in_by_answer_and_not_by_yes(call):
    with pytest.raises(CommandError, match="--answer a JSON object with: text"):
        call("sign", "--yes")
    assert json.loads(call("sign", "--answer", '{"text": "Me"}')) == {"text": "Me"}


def test_the_exit_status_tells_success_from_failure(deployment):
    found = deployment.manage("mcp_call", "book_retrieve", '{"id": 1}', "--user", "reader")
    assert (found.returncode, json.loads(found.stdout)["id"]) == (0, 1)
    refused = deployment.manage("mcp_call", "book_retrieve", '{"id": 1}', "--anonymous")
    assert (refused.returncode, json.loads(refused.stdout)["status"]) == (1, 401)


def test_pipes_carry_utf_8_whatever_the_systems_code_page(deploy):
    site = deploy(PYTHONIOENCODING="cp1252")
    command = ("mcp_call", "author_create", "-", "--user", "librarian")
    given = '{"name": "紫式部"}'
    made = site.manage(*command, input=given.encode("utf-8-sig"), text=False)
    assert (made.returncode, json.loads(made.stdout)["name"]) == (0, "紫式部")
    refused = site.manage(*command, input=given.encode("utf-16"), text=False)
    assert refused.stderr.startswith(b"CommandError: The arguments must be in UTF-8")

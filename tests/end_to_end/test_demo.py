"""`make demo`, on the test project's own settings and migrations."""

import json
import os
import re
import signal
import subprocess
import sys
from itertools import takewhile

import httpx2
import pytest

from tests.support.agent import RemoteAgent, StdioAgent, data_of
from tests.support.deployment import MANAGE
from tests.support.processes import PATIENCE, ROOT, running

DEMO = [sys.executable, "-m", "testproject.demo", "--port", "0"]


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    return {
        **os.environ,
        "DJANGO_SETTINGS_MODULE": "testproject.settings",
        "LIBRARY_DATABASE": str(tmp_path_factory.mktemp("demo") / "db.sqlite3"),
    }


@pytest.fixture(scope="module")
def printed(env):
    """What the demo printed, while it goes on serving."""
    with running([*DEMO, "--serve"], env=env, stdout=subprocess.PIPE, text=True) as demo:
        yield "".join(takewhile(lambda line: "until Ctrl-C" not in line, demo.stdout))
        demo.send_signal(signal.SIGINT)
        assert demo.wait(PATIENCE) == 0


def configuration(printed, transport):
    start = printed.index("{", printed.index(f"Client configuration for {transport}"))
    return json.JSONDecoder().raw_decode(printed, start)[0]["mcpServers"]["library"]


def borrowed_titles(agent):
    return [loan["title"] for loan in data_of(agent.call("loan_list"))["results"]]


def test_shows_a_list_and_a_call(printed):
    assert re.search(r"book_borrow +Borrow a copy", printed)
    assert '"title": "The Last Man"' in printed


def test_the_http_configuration_works_as_printed(printed):
    http = configuration(printed, "HTTP")
    with RemoteAgent(http["url"], headers=http["headers"]) as agent:
        assert borrowed_titles(agent) == ["Frankenstein"]


def test_the_stdio_configuration_works_as_printed(printed):
    stdio = configuration(printed, "stdio")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with running([stdio["command"], *stdio["args"]], env=stdio["env"], **pipes) as process:
        assert borrowed_titles(StdioAgent(process)) == ["Frankenstein"]


def test_the_printed_login_opens_the_explorer_with_its_static_files(printed):
    url, username, password = re.search(r"(\S+/mcp/explorer/)\s+(\S+) / (\S+)", printed).groups()
    with httpx2.Client(follow_redirects=True, timeout=PATIENCE, trust_env=False) as browser:
        login = browser.get(url)
        form = {
            "username": username,
            "password": password,
            "csrfmiddlewaretoken": browser.cookies["csrftoken"],
        }
        page = browser.post(login.url, data=form)
        assert (page.status_code, page.url) == (200, url)
        files = re.findall(r'"(static/[^"]+)"', page.text)
        assert {browser.get(page.url.join(file)).status_code for file in files} == {200}


def test_a_second_run_off_a_terminal_keeps_the_token_and_ends_by_itself(env, printed):
    again = subprocess.check_output(DEMO, env=env, cwd=ROOT, text=True, timeout=PATIENCE)
    assert configuration(again, "HTTP")["headers"] == configuration(printed, "HTTP")["headers"]


def test_the_migrations_match_the_models(env):
    check = [*MANAGE, "makemigrations", "--check", "--dry-run"]
    assert "No changes detected" in subprocess.check_output(check, env=env, text=True)

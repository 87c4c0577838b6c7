"""A new project, made by following the README and nothing else.

Set README_PYTHON to an interpreter that has the package installed, to test that installation.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.agent import RemoteAgent, data_of
from tests.support.processes import PATIENCE, ROOT, free_port, running, wait_for_port

README = (ROOT / "README.md").read_text()


def block_with(text):
    return next(
        block for block in re.findall(r"```\w+\n(.*?)```", README, re.DOTALL) if text in block
    )


@dataclass
class Project:
    folder: Path
    python: str
    env: dict
    printed: str = ""

    def run(self, *arguments):
        options = {"cwd": self.folder, "env": self.env, "text": True, "timeout": PATIENCE}
        return subprocess.check_output([self.python, *arguments], **options)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    env = {k: v for k, v in os.environ.items() if k not in ("DJANGO_SETTINGS_MODULE", "PYTHONPATH")}
    if "README_PYTHON" not in env:
        env["PYTHONPATH"] = str(ROOT)
    project = Project(
        tmp_path_factory.mktemp("site"), env.get("README_PYTHON", sys.executable), env
    )
    project.run("-m", "django", "startproject", "mysite", ".")
    with (project.folder / "mysite" / "settings.py").open("a") as settings:
        settings.write(block_with("# settings.py"))
    (project.folder / "mysite" / "urls.py").write_text(block_with("# urls.py"))
    for line in block_with("createsuperuser").splitlines():
        arguments = shlex.split(line, comments=True)[1:]
        if "createsuperuser" in arguments:
            arguments += ["--email", "admin@example.com", "--no-input"]
        if "runserver" not in arguments:
            project.printed += project.run(*arguments)
    project.run("manage.py", "shell", "-c", "Group.objects.create(name='Editors')")
    return project


@pytest.fixture(scope="module")
def site(project):
    port = free_port()
    command = [project.python, project.folder / "manage.py", "runserver", "--noreload", str(port)]
    with running(command, env=project.env) as process:
        wait_for_port(port, process)
        yield f"127.0.0.1:{port}"


def test_the_client_configuration_reaches_the_marked_view(project, site):
    token = re.search(r"token (\w{40})", project.printed)[1]
    written = block_with("mcpServers").replace("127.0.0.1:8000", site)
    server = json.loads(written.replace("<the token>", token))["mcpServers"]["site"]
    with RemoteAgent(server["url"], headers=server["headers"]) as agent:
        assert list(agent.list_tools()) == ["group_list", "group_retrieve"]
        assert data_of(agent.call("group_list")) == [{"id": 1, "name": "Editors"}]


def test_the_endpoint_is_closed_to_strangers(site):
    with RemoteAgent(f"http://{site}/mcp/") as stranger:
        assert stranger.post("tools/list").status_code == 401


def test_the_project_passes_the_system_checks(project):
    assert "no issues" in project.run("manage.py", "check")


def test_the_explorers_template_and_files_are_installed(project):
    script = """
from django.test import Client
client = Client(HTTP_HOST="localhost")
client.force_login(User.objects.get())
print([client.get(f"/mcp/explorer/{name}").status_code for name in ("", "static/main.js")])
"""
    assert "[200, 200]" in project.run("manage.py", "shell", "-c", script)

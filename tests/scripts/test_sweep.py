import re
import subprocess
import sys

from tests.support.processes import PATIENCE, ROOT


def sweep(deployment, username=None):
    authorization = deployment.headers(username)["Authorization"] if username else ""
    return subprocess.run(
        [sys.executable, ROOT / "scripts" / "sweep.py", "--verbose"],
        env=deployment.env | {"DJANGO_MCP_AUTHORIZATION": authorization},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


def test_the_test_project_passes(deployment):
    run = sweep(deployment, "librarian")
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"\n +\d\d  tools with every documented input", run.stdout)
    assert re.search(r"Lists: (\d+)\n +\1  same, status 200", run.stdout)
    assert "GET /api/books/{id}/" in run.stdout.partition("Details:")[2]


def test_a_lost_parameter_and_a_different_answer_are_faults(deploy):
    run = sweep(deploy("tests.scripts.faulty"), "librarian")
    assert run.returncode == 1
    assert "Faults: 2" in run.stdout
    assert "GET /api/books/: the query input 'era' is missing" in run.stdout
    assert "author_list: REST gave" in run.stdout


def test_being_refused_everywhere_is_no_pass(deployment):
    run = sweep(deployment)
    assert run.returncode == 1
    assert "check the credentials" in run.stdout

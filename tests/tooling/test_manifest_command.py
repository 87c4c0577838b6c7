"""manage.py mcp_manifest."""

import json
import re

import pytest
from django.core.management import CommandError
from django.urls import path

from django_mcp import Server, describe_route, tool_manifest
from django_mcp.management.commands import mcp_manifest
from django_mcp.server import default_server
from tests.support.views import view
from tests.tooling.broken import doubtful, unschematic

reading_server = Server(read_only=True)


def rows(output):
    cells = (re.split(r"\s{2,}", line, maxsplit=3) for line in output.splitlines())
    return {f"{row[0]} {row[2]}": (row[1], row[3]) for row in cells if len(row) == 4}


@pytest.fixture
def saved(tmp_path, manage):
    file = tmp_path / "manifest.json"
    file.write_text(manage("mcp_manifest"))
    return file


def test_it_prints_the_manifest_of_the_chosen_server(manage):
    assert json.loads(manage("mcp_manifest")) == tool_manifest()
    chosen = manage("mcp_manifest", server=f"{__name__}.reading_server")
    assert json.loads(chosen) == reading_server.manifest() != tool_manifest()


def test_routes_gives_each_its_tool_and_size_or_a_reason(manage):
    table = rows(manage("mcp_manifest", "--routes"))
    definition = next(tool for tool in tool_manifest()["tools"] if tool["name"] == "book_borrow")
    size = len(json.dumps(definition, separators=(",", ":")))
    assert table["POST /api/books/{id}/borrow/"] == (str(size), "book_borrow")
    assert table["GET /api/"] == ("-", "(the API root)")
    routes = default_server().catalog().routes
    assert {str(route) for route in routes if not route.is_suffix_twin} <= table.keys()


def test_twins_are_counted_and_listed_only_when_verbose(manage):
    twins = sum(route.is_suffix_twin for route in default_server().catalog().routes)
    assert f"never tools: {twins}." in manage("mcp_manifest", "--routes")
    assert "(a format-suffix twin)" not in manage.out
    assert manage("mcp_manifest", "--routes", verbosity=2).count("(a format-suffix twin)") == twins


def test_routes_names_resources_and_prompts(manage, desk):
    table = rows(manage("mcp_manifest", "--routes"))
    assert table["GET /drawers/{label}/"][1].endswith("resource drawer://{label}")
    assert table["GET /draft/"][1].endswith("prompt draft")


def test_match_narrows_the_table_and_the_work(manage, desk):
    assert set(rows(manage("mcp_manifest", "--routes", match="WHO"))) == {
        "Method Path",
        "GET /whoami/",
    }
    assert "operation" not in vars(default_server().catalog().tools["write"])
    assert "No DRF route" in manage("mcp_manifest", "--routes", match="nothing like it")


def test_routes_runs_the_checks_that_need_schemas(manage, mount):
    mount(path("a/", unschematic), path("b/", doubtful), PERMISSION_CLASSES=[])
    output = manage("mcp_manifest", "--routes")
    assert "raised ZeroDivisionError" in rows(output)["POST /a/"][1]
    assert re.findall(r"django_mcp\.(W\d+)", output) == ["W002", "W010", "W011"]


def test_a_terminal_gets_lines_that_fit_and_long_runs_folded(manage, mount, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    hidden = [path(f"hidden/{n}/", view()) for n in range(30)]
    mount(*hidden, path("a/long/way/down/to/the/only/tool/", describe_route()(view())))
    output = manage("mcp_manifest", "--routes", terminal=True)
    assert max(map(len, output.splitlines())) <= 80
    assert "and 27 more" in output
    assert "get_a_long_way_down_to_the_only_tool" in output
    assert manage("mcp_manifest", "--routes").count("/hidden/") == 30


def test_progress_goes_to_a_terminals_stderr_alone(manage, monkeypatch):
    monkeypatch.setattr(mcp_manifest, "PROGRESS_SECONDS", 0)
    assert json.loads(manage("mcp_manifest", terminal=True)) == tool_manifest()
    assert "Generating schemas: 1 of" in manage.err
    manage("mcp_manifest")
    assert manage.err == ""


def test_check_passes_however_the_file_is_formatted(manage, saved):
    saved.write_text(json.dumps(json.loads(saved.read_text()), sort_keys=True), "utf-16")
    assert "matches" in manage("mcp_manifest", check=str(saved))


def test_check_says_what_was_added_removed_and_changed(manage, saved):
    tools = {tool["name"]: tool for tool in tool_manifest()["tools"]}
    tools["book_destroy"]["name"] = "book_burn"
    del tools["book_list"]["inputSchema"]["properties"]["search"]
    tools["book_list"]["annotations"]["readOnlyHint"] = 1
    saved.write_text(json.dumps({"tools": list(tools.values())}))
    with pytest.raises(CommandError, match="differs"):
        manage("mcp_manifest", check=str(saved))
    assert [line.partition(": {")[0] for line in manage.out.splitlines()] == [
        "- book_burn (removed)",
        "+ book_destroy (added, writes)",
        "~ book_list",
        "    + inputSchema.properties.search",
        "    - annotations.readOnlyHint: 1",
        "    + annotations.readOnlyHint: true",
    ]


def test_check_notices_a_new_order(manage, saved):
    saved.write_text(json.dumps({"tools": tool_manifest()["tools"][::-1]}))
    with pytest.raises(CommandError, match="differs"):
        manage("mcp_manifest", check=str(saved))
    assert "order" in manage.out


@pytest.mark.parametrize("content", [None, "", "[]", '{"tools": [{}]}'])
def test_check_names_a_file_that_is_no_manifest(manage, tmp_path, content):
    file = tmp_path / "other.json"
    if content is not None:
        file.write_text(content)
    with pytest.raises(CommandError, match=r"Cannot read a manifest from .*other\.json"):
        manage("mcp_manifest", check=str(file))

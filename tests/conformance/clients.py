"""The TypeScript clients and Inspector, against the lending library."""

import json
from tempfile import TemporaryDirectory

from tests.conformance import node
from tests.support.agent import LEGACY, MODERN
from tests.support.deployment import MANAGE

#: What each mode of client.mjs must settle on. The 1.x client does not tell.
REVISIONS = {"1.x": None, "legacy": LEGACY, "auto": MODERN}
STDIO = {"command": MANAGE[0], "args": [*MANAGE[1:], "mcp_stdio", "--user", "reader"]}


def check_client(deployment, mode, target, expected_tools):
    seen = json.loads(node.run("node", "client.mjs", mode, json.dumps(target), env=deployment.env))
    titles = [book["title"] for book in seen["found"]["structuredContent"]["results"]]
    found = (seen["revision"], seen["tools"], titles, seen["missing"].get("isError"))
    expected = (REVISIONS[mode], expected_tools, ["Frankenstein"], True)
    if found != expected:
        raise node.CheckFailed(f"Expected {expected},\nbut found {found}.")
    return f"listed {len(seen['tools'])} tools and called two"


def check_inspector(url, headers, era, expected_tools):
    options = ["--transport", "http", "--protocol-era", era, "--method", "tools/list", "--strict"]
    for name, value in headers.items():
        options += ["--header", f"{name}: {value}"]
    # Left alone, it would use the keychain and the home folder of whoever runs this.
    with TemporaryDirectory() as home:
        isolated = {"MCP_INSPECTOR_SECRET_STORE": "memory", "MCP_AUTO_OPEN_ENABLED": "false"}
        output = node.run("mcp-inspector", "--cli", url, *options, env=isolated | {"HOME": home})
    tools = [tool["name"] for tool in json.loads(output)["tools"]]
    if tools != expected_tools:
        raise node.CheckFailed(f"Expected {expected_tools},\nbut found {tools}.")
    return f"no error in {len(tools)} tools"

"""The rule in docs/oauth.md, for a project under a prefix behind nginx."""

import re

import httpx2
import pytest

from tests.support.processes import ROOT, free_port, running, wait_for_port

pytestmark = pytest.mark.nginx

CONFIGURATION = """
daemon off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    upstream django {{ server 127.0.0.1:{upstream}; }}
    server {{ listen 127.0.0.1:{port}; {rule} }}
}}
"""


def test_the_documents_are_at_the_root_of_the_host(deploy, tmp_path):
    rule = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/oauth.md").read_text(), re.DOTALL)[1]
    with deploy("tests.oauth.settings", SCRIPT_NAME="/app").serve() as server:
        port = free_port()
        configuration = tmp_path / "nginx.conf"
        configuration.write_text(CONFIGURATION.format(upstream=server.port, port=port, rule=rule))
        origin = f"http://127.0.0.1:{port}"
        with (
            running(["nginx", "-p", tmp_path, "-c", configuration, "-e", "stderr"]) as nginx,
            httpx2.Client(base_url=f"{origin}/.well-known/", timeout=60, trust_env=False) as http,
        ):
            wait_for_port(port, nginx)
            resource = http.get("oauth-protected-resource/app/mcp").json()
            metadata = http.get("oauth-authorization-server/app").json()
    assert resource["resource"] == f"{origin}/app/mcp"
    assert resource["authorization_servers"] == [metadata["issuer"]] == [f"{origin}/app"]
    assert metadata["token_endpoint"] == f"{origin}/app/o/token/"

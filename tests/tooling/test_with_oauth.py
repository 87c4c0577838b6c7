"""The tooling at an endpoint that has OAuth on."""

import pytest

from django_mcp.test import MCPClient, MCPError
from tests.oauth.clients import bearer, stored_token
from tests.oauth.conftest import site  # noqa: F401

pytestmark = pytest.mark.usefixtures("site")


def test_a_user_taken_on_trust_is_held_to_no_scope(reader):
    assert not MCPClient(reader).call_tool("notes_post").is_error


def test_a_call_refused_for_its_scope_is_logged_once(reader, caplog):
    caplog.set_level("INFO", "django_mcp.calls")
    with pytest.raises(MCPError, match="mcp:write"):
        MCPClient(headers=bearer(stored_token(reader))).call_tool("notes_post")
    assert caplog.text.count(f"tool notes_post user={reader.pk} status=403") == 1

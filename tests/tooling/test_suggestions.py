"""The name that a near miss is answered with."""

from django.urls import path

from tests.tooling import broken


def test_a_tool_that_has_a_fault_is_never_suggested(mount, agent):
    mount(path("orders/", broken.unschematic), path("order-notes/", broken.doubtful))
    error = agent.rpc("tools/call", {"name": "post_order"})["error"]
    assert error["message"] == "Unknown tool 'post_order'. Did you mean 'post_order_notes'?"

"""The example in docs/tasks.md, run as written."""

from unittest.mock import Mock

import django
import pytest
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import permission_classes
from rest_framework.permissions import IsAdminUser

from django_mcp.test import MCPClient
from tests.docs.pages import run
from tests.tasks import jobs


@pytest.mark.skipif(django.VERSION < (6, 0), reason="The example imports django.tasks.")
def test_the_reminders_are_sent_for_staff_alone(immediate, mount, librarian, reader):
    loan, model = Mock(), Mock()
    overdue = model.objects.overdue().values_list
    overdue.return_value, model.objects.filter.return_value = [7], [loan]
    example = run(
        "tasks.md",
        "def send_reminders",
        Loan=model,
        IsAdminUser=IsAdminUser,
        extend_schema=extend_schema,
        permission_classes=permission_classes,
    )
    mount(path("remind/", example["remind"]), jobs.TASK_URLS)
    client = MCPClient(user=librarian)

    assert client.list_tools()[0]["inputSchema"]["properties"] == {}
    assert MCPClient(user=reader).call_tool("send_reminders").status == 403
    assert client.call_tool("send_reminders").data == {"sent": 1}
    loan.remind.assert_called_once()
    overdue.return_value = []
    assert client.call_tool("send_reminders").data["error"] == "No loan is overdue."

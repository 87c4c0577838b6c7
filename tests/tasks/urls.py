"""The test project, and a tool whose task lasts until the file that TASK_GATE names exists."""

import os

from django.urls import path

from django_mcp import MCPView, Server
from testproject.urls import urlpatterns as library
from tests.tasks import jobs

urlpatterns = [
    jobs.starter(lambda request: jobs.wait_for_file.enqueue(os.environ["TASK_GATE"])),
    path("second/", MCPView.as_view(server=Server(include=["start"]))),
    *library,
]

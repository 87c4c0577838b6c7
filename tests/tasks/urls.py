"""The test project, and a tool whose task lasts until the file that TASK_GATE names exists."""

import os

from testproject.urls import urlpatterns as library
from tests.tasks import jobs

urlpatterns = [
    jobs.starter(lambda request: jobs.wait_for_file.enqueue(os.environ["TASK_GATE"])),
    *library,
]

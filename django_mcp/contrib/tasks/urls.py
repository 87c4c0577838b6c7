from django.urls import path

from django_mcp.contrib.tasks.responses import URL_NAME
from django_mcp.contrib.tasks.views import TaskView

urlpatterns = [path("<str:task_id>/", TaskView.as_view(), name=URL_NAME)]

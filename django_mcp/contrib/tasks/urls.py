"""The URL of a task. ``django_mcp.urls`` includes it when the app is installed."""

from django.urls import path

from django_mcp.contrib.tasks.views import TaskView

urlpatterns = [path("<str:task_id>/", TaskView.as_view(), name="task")]

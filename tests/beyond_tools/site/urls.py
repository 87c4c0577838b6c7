import json
import os
from unittest.mock import patch

from django.urls import include, path

from tests.beyond_tools.site import views

for name, value in json.loads(os.environ.get("TEST_CONSTANTS", "{}")).items():
    patch(f"django_mcp.{name}", value).start()

urlpatterns = [
    path("books/<int:pk>/", views.BookView.as_view()),
    path("loans/<int:pk>/", views.LoanView.as_view()),
    path("ledger/", views.ledger),
    path("welcome/", views.welcome),
    path("announce/", views.announce),
    path("steps/<slug:job>/", views.steps),
    path("release/<slug:job>/", views.release),
    path("leave/", views.leave),
    path("vitals/", views.vitals),
    path("authors/", views.add_author),
    path("introductions/", views.introduce),
    path("payments/", views.pay),
    path("", include("django_mcp.urls")),
]

from django.urls import include, path

from tests.beyond_tools.site import views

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

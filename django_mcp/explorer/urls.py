from django.urls import path

from django_mcp.explorer import views

# The page reaches the others by relative addresses, so these can be included under any prefix.
urlpatterns = [
    path("", views.page, name="explorer"),
    path("static/<str:asset_name>", views.asset),
    path("endpoints/", views.endpoints),
    path("contents/", views.contents),
    path("descriptions/", views.descriptions),
    path("definition/", views.definition),
    path("ticket/", views.ticket),
]

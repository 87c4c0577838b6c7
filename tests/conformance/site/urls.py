"""Every view in the fixture modules, at a path made of its name."""

from django.urls import include, path

from tests.conformance.site import asking, reading, tasks, tools

MODULES = [tools, reading, asking, tasks]

urlpatterns = [
    *(
        path(f"{name}/", view)
        for module in MODULES
        for name, view in vars(module).items()
        if hasattr(view, "cls")
    ),
    path("", include("django_mcp.urls")),
]

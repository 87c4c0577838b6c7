"""Settings for a project whose tools differ from its REST API, for the sweep to find out."""

from tests.settings import *  # noqa: F403
from tests.settings import MIDDLEWARE, SPECTACULAR_SETTINGS


def hide_authors_from_agents(get_response):
    from django.http import JsonResponse

    from django_mcp import get_context

    def middleware(request):
        if request.path == "/api/authors/" and get_context(request):
            return JsonResponse({"results": []})
        return get_response(request)

    return middleware


def add_to_the_whole_schema(result, **kwargs):
    if len(result["paths"]) > 1:
        result["paths"]["/api/books/"]["get"]["parameters"].append({"name": "era", "in": "query"})
    return result


MIDDLEWARE = [*MIDDLEWARE, f"{__name__}.hide_authors_from_agents"]
SPECTACULAR_SETTINGS = SPECTACULAR_SETTINGS | {
    "POSTPROCESSING_HOOKS": [f"{__name__}.add_to_the_whole_schema"]
}

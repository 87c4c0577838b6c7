import os
import time

from django.http import StreamingHttpResponse

from tests.support.processes import PATIENCE


def name_the_server(get_response):
    def middleware(request):
        response = get_response(request)
        response["Served-By"] = os.environ["TEST_SERVER"]
        return response

    return middleware


def stall_after_headers(get_response):
    """On request, hold the endpoint between its headers and its body, for a test to kill it."""

    def late(body):
        yield b""
        time.sleep(PATIENCE)
        yield body

    def middleware(request):
        response = get_response(request)
        if request.path != "/mcp/" or "Stall-After-Headers" not in request.headers:
            return response
        headers = {**response.headers, "X-Accel-Buffering": "no"}
        return StreamingHttpResponse(late(response.content), headers=headers)

    return middleware

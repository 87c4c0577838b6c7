import os


def name_the_server(get_response):
    def middleware(request):
        response = get_response(request)
        response["Served-By"] = os.environ["TEST_SERVER"]
        return response

    return middleware

import io

import pytest
from django.core.management import call_command

from tests.tooling import desk as desk_api


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def desk(mount, db):
    """Serve the desk API, and return the list of what its views have done."""
    mount(*desk_api.urlpatterns)
    desk_api.done.clear()
    return desk_api.done


@pytest.fixture
def manage():
    """Run a command and return its output. `.out` and `.err` keep it when the command fails."""

    def manage(*args, terminal=False, typed="", **options):
        stream = Terminal if terminal else io.StringIO
        stdout, stderr = stream(), stream()
        if args[0] == "mcp_call":
            options["stdin"] = stream(typed)
        try:
            call_command(*args, stdout=stdout, stderr=stderr, no_color=True, **options)
        finally:
            manage.out, manage.err = stdout.getvalue(), stderr.getvalue()
        return manage.out

    return manage

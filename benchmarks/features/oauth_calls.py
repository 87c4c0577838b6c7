"""Calls with a token for the endpoint, beside plain requests with a token for the API.

python -m benchmarks.features.oauth_calls SECONDS
"""

import secrets
import sys
from collections.abc import Iterator
from datetime import timedelta

import django
from django.apps import apps
from django.core.management import call_command
from django.utils import timezone

from benchmarks import interfaces
from benchmarks.bridge import NEW, is_new_row, is_same_row
from benchmarks.requests import rest, rpc
from benchmarks.tables import print_table
from benchmarks.timing import Case, compare


def bearer(scope: str, resources: list[str]) -> str:
    token = apps.get_model("oauth2_provider.AccessToken").objects.create(
        application=apps.get_model("oauth2_provider.Application").objects.create(),
        user=apps.get_model("auth.User").objects.get(),
        token=secrets.token_hex(),
        scope=scope,
        resource=resources,
        expires=timezone.now() + timedelta(days=1),
    )
    return f"Bearer {token.token}"


def cases() -> Iterator[Case]:
    api, mcp = bearer("read write", []), bearer("mcp:write", ["http://localhost/mcp"])
    retrieve = {"name": "get_api_products__id", "arguments": {"id": 1}}
    yield Case(
        "Retrieve",
        rest("GET", "/api/products/1/", authorization=api),
        rpc("tools/call", retrieve, authorization=mcp),
        is_same_row,
    )
    yield Case(
        "Create",
        rest("POST", "/api/products/", NEW, authorization=api),
        rpc("tools/call", {"name": "post_api_products", "arguments": NEW}, authorization=mcp),
        is_new_row,
    )


def rows(seconds: float) -> Iterator[list[str]]:
    sends = interfaces.wsgi(), interfaces.asgi()
    for case in cases():
        timed = [compare(case, send, send, seconds) for send in sends]
        yield [case.name, f"{timed[0].baseline_ms:.2f} ms", *(f"{t.ratio:.2f}" for t in timed)]


def main(seconds: str) -> None:
    django.setup()
    call_command("migrate", "oauth2_provider", verbosity=0)
    heading = ["", "Baseline", "WSGI", "ASGI"]
    print_table("OAuth, as multiples of plain REST", heading, rows(float(seconds)))


if __name__ == "__main__":
    main(*sys.argv[1:])

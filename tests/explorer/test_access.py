"""Who gets into the explorer."""

import re
from types import SimpleNamespace

import pytest
from django.contrib import admin
from django.urls import path, resolve

from tests.support.agent import token_header

PAGE = "/mcp/explorer/"
ADDRESSES = [
    PAGE + rest
    for rest in (
        "",
        "static/main.js",
        "endpoints/",
        "contents/",
        "descriptions/",
        "definition/?kind=tools&name=book_list",
        "ticket/",
    )
]


@pytest.mark.parametrize("address", ADDRESSES)
def test_only_active_staff_get_in(client, reader, librarian, address):
    assert client.get(address).url.startswith("/accounts/login/?next=/mcp/explorer/")
    assert client.get(address, headers=token_header(librarian)).status_code == 302
    client.force_login(reader)
    assert client.get(address).status_code == 403
    client.force_login(librarian)
    response = client.get(address)
    assert response.status_code == 200
    assert "private" in response["Cache-Control"]


def test_staff_who_are_not_active_are_refused(client, librarian, settings):
    settings.AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.AllowAllUsersModelBackend"]
    client.force_login(librarian)
    librarian.is_active = False
    librarian.save()
    assert client.get(PAGE).status_code == 403


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ({"is_superuser": True}, 200),
        ({"is_superuser": False}, 403),
        ({"is_superuser": True, "is_staff": False}, 403),
        ({}, 403),
    ],
)
def test_superusers_stand_in_where_users_have_no_is_staff(rf, flags, status):
    request = rf.get(PAGE)
    request.user = SimpleNamespace(is_authenticated=True, is_active=True, get_username=str, **flags)
    assert resolve(PAGE).func(request).status_code == status


def test_the_login_page_is_the_projects_or_else_the_admins(client, mount, settings):
    mount(path("office/", admin.site.urls))
    assert client.get(PAGE).url == "/office/login/?next=/mcp/explorer/"
    settings.LOGIN_URL = "/sso/"
    assert client.get(PAGE).url == "/sso/?next=/mcp/explorer/"


def test_a_project_that_cannot_sign_anyone_in_is_told_why(client, mount, settings, rf):
    mount()
    assert "LOGIN_URL" in client.get(PAGE).text
    response = resolve(PAGE).func(rf.get(PAGE))
    assert (response.status_code, "AuthenticationMiddleware" in response.text) == (403, True)


def test_the_page_needs_no_template_engine_and_no_static_files(staff, settings):
    settings.TEMPLATES, settings.STATIC_URL = [], None
    page = staff.get(PAGE)
    assert "default-src 'self'" in page["Content-Security-Policy"]
    files = set(re.findall(r'(?:href|src)="([^"#]+)"', page.text))
    assert {staff.get(PAGE + file).status_code for file in files} == {200}


def test_a_file_that_has_not_changed_is_not_sent_again(staff):
    address = f"{PAGE}static/main.js"
    assert (
        staff.get(address, headers={"If-None-Match": staff.get(address)["ETag"]}).status_code == 304
    )


@pytest.mark.parametrize("name", ["..", "..%2Fviews.py", "views.py"])
def test_no_other_file_is_served(staff, name):
    assert staff.get(f"{PAGE}static/{name}").status_code == 404


def test_a_username_stays_text(staff, librarian):
    librarian.username = "<b>bold</b>"
    librarian.save()
    assert "&lt;b&gt;bold" in staff.get(PAGE).text

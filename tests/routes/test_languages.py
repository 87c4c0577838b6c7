import pytest
from django.conf.urls.i18n import i18n_patterns
from django.urls import path
from django.utils import translation
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy

from tests.support.agent import Agent, data_of
from tests.support.views import call, view


@pytest.fixture(autouse=True)
def _locale_middleware(settings):
    settings.MIDDLEWARE = ["django.middleware.locale.LocaleMiddleware", *settings.MIDDLEWARE]
    # The middleware leaves the last request's language active.
    with translation.override(settings.LANGUAGE_CODE):
        yield


def speaker(user, language):
    return Agent(user, headers={"Accept-Language": language})


def test_the_language_prefix_is_in_the_path_and_not_in_the_name(mount, reader):
    mount(*i18n_patterns(path("notes/<int:pk>/", view())), EXPOSE="all")
    for language in ("de", "en", "pt-br"):
        result = speaker(reader, language).call("get_notes__id", {"id": 1})
        assert data_of(result)["path"] == f"/{language}/notes/1/"


def test_a_call_with_no_language_uses_the_default(mount):
    mount(*i18n_patterns(path("notes/", view())), EXPOSE="all")
    assert call("get_notes")["path"] == "/en/notes/"


@pytest.mark.parametrize("code", ["en", "en-us"])
def test_the_default_language_may_have_no_prefix(mount, reader, settings, code):
    settings.LANGUAGE_CODE = code
    mount(*i18n_patterns(path("notes/", view()), prefix_default_language=False), EXPOSE="all")
    assert data_of(Agent(reader).call("get_notes"))["path"] == "/notes/"


def test_a_translated_pattern_has_one_name_whoever_asks_first(mount, reader):
    route = format_lazy("{}/", gettext_lazy("Yes"))
    mount(*i18n_patterns(path(route, view())), EXPOSE="all")
    assert list(speaker(reader, "de").list_tools()) == ["get_Yes"]
    assert data_of(speaker(reader, "de").call("get_Yes"))["path"] == "/de/Ja/"
    assert data_of(speaker(reader, "fr").call("get_Yes"))["path"] == "/fr/Oui/"

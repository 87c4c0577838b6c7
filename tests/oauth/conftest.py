import pytest
from django.contrib.auth.views import LoginView
from django.urls import include, path

from django_mcp.contrib.oauth import provider_settings
from tests.oauth import notes
from tests.oauth.clients import OAuthClient


@pytest.fixture
def site(db, mount, settings):
    """Serve the notes API with OAuth on. `provider` goes to provider_settings()."""

    def site(*patterns, provider=None, **options):
        settings.OAUTH2_PROVIDER = provider_settings(
            **{
                "ALWAYS_RELOAD_OAUTHLIB_CORE": True,
                "OAUTH_DEVICE_VERIFICATION_URI": "http://testserver/o/device/",
                **(provider or {}),
            }
        )
        mount(
            *patterns,
            *notes.urlpatterns,
            path("accounts/login/", LoginView.as_view()),
            path("o/", include("oauth2_provider.urls")),
            **{"OAUTH": True, "AUTHENTICATION_CLASSES": notes.AUTHENTICATORS, **options},
        )

    notes.written.clear()
    site()
    return site


@pytest.fixture
def assistant(site, reader):
    """A client that has registered itself, with the reader signed in to its browser."""
    return OAuthClient.register(reader)

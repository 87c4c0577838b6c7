"""The discovery documents. ``django_mcp.urls`` includes them."""

from django.urls.resolvers import RegexPattern

from django_mcp.contrib.oauth import discovery

_NAMES = "|".join(
    [discovery.RESOURCE_METADATA, discovery.SERVER_METADATA, discovery.OPENID_METADATA]
)
_ADDRESS = RegexPattern(rf"^\.well-known/(?P<name>{_NAMES})(?P<path>/.*)?$", is_endpoint=True)

urlpatterns = [discovery.WellKnownPattern(_ADDRESS, discovery.well_known)]

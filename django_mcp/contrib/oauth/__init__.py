"""OAuth for the endpoint. A settings file may import this module."""

from django_mcp.contrib.oauth.provider import provider_settings
from django_mcp.contrib.oauth.resource import get_resource

__all__ = ["get_resource", "provider_settings"]

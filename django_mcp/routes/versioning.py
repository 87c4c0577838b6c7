"""Asking a view for one version of the API, in the way that its scheme expects."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rest_framework import versioning

from django_mcp.exceptions import ArgumentError
from django_mcp.routes.paths import PathTemplate


@dataclass(frozen=True, slots=True, kw_only=True)
class Versioning:
    version: str | None = None
    path: Mapping[str, str] = field(default_factory=dict)
    query: Mapping[str, str] = field(default_factory=dict)
    #: Appended to each media type in the Accept header.
    accept: str = ""
    subdomain: str | None = None
    #: The version that this route serves instead of the wanted one.
    other_version: str | None = None

    def host_headers(self, environ: Mapping[str, str]) -> dict[str, str]:
        if self.subdomain is None:
            return {}
        forwarded = environ.get("HTTP_X_FORWARDED_HOST")
        host = forwarded or environ.get("HTTP_HOST") or environ["SERVER_NAME"]
        if "." not in host:
            raise ArgumentError(f"This API is versioned by host name, and {host} has no versions.")
        host = ".".join([self.subdomain, *host.split(".")[-2:]])
        return {"X-Forwarded-Host": host} if forwarded else {"Host": host}


_UNVERSIONED = Versioning()


def versioning_of(
    scheme_class: Any, wanted: str | None, template: PathTemplate, namespaces: tuple[str, ...]
) -> Versioning:
    """Serve ``wanted`` where the view allows it, and otherwise the view's default."""
    if scheme_class is None:
        return _UNVERSIONED
    scheme = scheme_class()
    if wanted is not None and not scheme.is_allowed_version(wanted):
        wanted = None
    version = wanted or scheme.default_version
    if isinstance(scheme, versioning.NamespaceVersioning):
        own = next((name for name in namespaces if scheme.is_allowed_version(name)), version)
        return Versioning(version=own, other_version=own if version not in (None, own) else None)
    if isinstance(scheme, versioning.URLPathVersioning):
        # With no version to fill in, it stays an argument.
        if version is not None and scheme.version_param in template.parameters:
            return Versioning(version=version, path={scheme.version_param: str(version)})
    elif wanted is not None:
        if isinstance(scheme, versioning.AcceptHeaderVersioning):
            return Versioning(version=wanted, accept=f"; {scheme.version_param}={wanted}")
        if isinstance(scheme, versioning.QueryParameterVersioning):
            return Versioning(version=wanted, query={scheme.version_param: wanted})
        if isinstance(scheme, versioning.HostNameVersioning):
            return Versioning(version=wanted, subdomain=wanted)
    return Versioning(version=scheme.default_version)

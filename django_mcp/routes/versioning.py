"""Asking a view for one version of the API, in the way that its scheme expects."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from msgspec import Struct

from django_mcp.exceptions import ArgumentError
from django_mcp.routes.paths import PathTemplate


class Versioning(Struct, frozen=True, kw_only=True):
    version: str | None = None
    path: Mapping[str, str] = {}
    query: Mapping[str, str] = {}
    #: Appended to each media type in the Accept header.
    accept: str = ""
    subdomain: str | None = None
    #: The version that this route serves instead of the wanted one.
    other_version: str | None = None

    def host_headers(self, environ: Mapping[str, str]) -> dict[str, str]:
        if self.subdomain is None:
            return {}
        forwarded = settings.USE_X_FORWARDED_HOST and environ.get("HTTP_X_FORWARDED_HOST")
        host = forwarded or environ.get("HTTP_HOST") or environ["SERVER_NAME"]
        labels = host.split(".")
        if len(labels) < 2 or labels[-1].partition(":")[0].isdigit():
            raise ArgumentError(f"This API is versioned by host name, and {host} has no versions.")
        host = ".".join([self.subdomain, *labels[-2:]])
        return {"X-Forwarded-Host": host} if forwarded else {"Host": host}


_UNVERSIONED = Versioning()


def versioning_of(
    scheme_class: Any,
    wanted: str | None,
    template: PathTemplate,
    namespaces: tuple[str, ...],
    kwargs: Mapping[str, Any],
) -> Versioning:
    """Serve ``wanted`` where the view allows it, and otherwise the view's default."""
    if scheme_class is None:
        return _UNVERSIONED
    # It brings in the template tags, which a project with no versions need not wait for.
    from rest_framework import versioning

    scheme = scheme_class()
    if wanted is not None and not scheme.is_allowed_version(wanted):
        wanted = None
    version = wanted or scheme.default_version
    if isinstance(scheme, versioning.NamespaceVersioning):
        own = next(filter(scheme.is_allowed_version, namespaces), scheme.default_version)
        return _fixed(own, version) if namespaces else Versioning(version=own)
    if isinstance(scheme, versioning.URLPathVersioning):
        return _in_path(scheme, version, template, kwargs)
    if wanted is not None:
        if isinstance(scheme, versioning.AcceptHeaderVersioning):
            return Versioning(version=wanted, accept=f"; {scheme.version_param}={wanted}")
        if isinstance(scheme, versioning.QueryParameterVersioning):
            return Versioning(version=wanted, query={scheme.version_param: wanted})
        if isinstance(scheme, versioning.HostNameVersioning):
            return Versioning(version=wanted, subdomain=wanted)
    return Versioning(version=scheme.default_version)


def _fixed(own: str | None, version: str | None) -> Versioning:
    """Describe a route whose place in the URLconf settles its version."""
    return Versioning(version=own, other_version=None if version in (None, own) else own)


def _in_path(
    scheme: Any, version: str | None, template: PathTemplate, kwargs: Mapping[str, Any]
) -> Versioning:
    name = scheme.version_param
    if name in kwargs:
        return _fixed(kwargs[name], version)
    # With no version to fill in, it stays an argument.
    if version is None or name not in template.parameters:
        return Versioning(version=scheme.default_version)
    if (own := template.other_choices(name, str(version))) is not None:
        return _fixed(own, version)
    return Versioning(version=version, path={name: str(version)})

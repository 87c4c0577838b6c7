"""``INCLUDE`` and ``EXCLUDE``."""

from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase

from django_mcp.conf import Options
from django_mcp.routes.route import Route

_TAG = "tag:"


class Patterns:
    """False where the settings have neither."""

    def __init__(self, options: Options) -> None:
        self._include, self._exclude = options.include, options.exclude
        #: The patterns that have matched no route so far.
        self.unmatched = {*(options.include or ()), *options.exclude}

    def __bool__(self) -> bool:
        return self._include is not None or bool(self._exclude)

    def why_narrowed(
        self, route: Route, names: Iterable[str], tags: Callable[[], Iterable[str]]
    ) -> str | None:
        # "/api/admin" is matched as "/api/admin/" too, so that "/api/admin/*" does not miss it.
        texts = {route.path, route.path.removesuffix("/") + "/", route.template.text, *names}

        def matches(pattern: str) -> bool:
            candidates = tags() if pattern.startswith(_TAG) else texts
            return any(fnmatchcase(text, pattern.removeprefix(_TAG)) for text in candidates)

        included = list(filter(matches, self._include or ()))
        excluded = list(filter(matches, self._exclude))
        self.unmatched.difference_update(included, excluded)
        if excluded:
            return f"EXCLUDE has {excluded[0]!r}"
        return None if included or self._include is None else "no pattern in INCLUDE matches it"

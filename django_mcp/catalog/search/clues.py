"""What a view's classes say of its subject, read without building a schema or a serializer."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec import Struct

from django_mcp.catalog.search.words import words_of
from django_mcp.routes.route import Route
from django_mcp.tools.descriptions import plain_text


class Clues(NamedTuple):
    #: The words in the names of the view and its model.
    spelling: frozenset[str]
    #: The words in the name of the view alone.
    view: list[str]
    #: The model's verbose name, which is what people call it.
    label: list[str]
    #: The first paragraph of the model's docstring.
    background: str
    fields: str
    filters: str


class Sources(Struct, frozen=True):
    """The classes behind a route. Most routes share theirs with others."""

    view: type
    serializer: Any
    model: Any
    filterset: Any


def sources_of(route: Route) -> Sources:
    serializer, filterset = (
        value if isinstance(value, type) else None
        for value in map(route.setting, ("serializer_class", "filterset_class"))
    )
    model = getattr(getattr(serializer, "Meta", None), "model", None)
    model = model or getattr(route.setting("queryset"), "model", None)
    return Sources(route.view_class, serializer, model, filterset)


def read_clues(sources: Sources) -> Clues:
    model, filters = sources.model, getattr(sources.filterset, "base_filters", ())
    options = getattr(model, "_meta", None)
    name = getattr(model, "__name__", "")
    told = plain_text(model.__doc__) if options else ""
    # Django gives a model with no docstring its signature for one.
    told = "" if told.startswith(name + "(") else told
    return Clues(
        spelling=frozenset(words_of(f"{sources.view.__name__} {name}")),
        view=words_of(sources.view.__name__),
        label=words_of(plain_text(getattr(options, "verbose_name", None))),
        background=" ".join(words_of(told.partition("\n\n")[0])),
        fields=_distinct_words(_field_names(sources.serializer, options)),
        filters=_distinct_words(name.split("__")[0] for name in filters),
    )


def _field_names(serializer: Any, options: Any) -> Iterable[str]:
    meta = getattr(serializer, "Meta", None)
    fields = getattr(meta, "fields", None)
    if isinstance(fields, list | tuple):
        return fields
    excluded = getattr(meta, "exclude", None) or ()
    columns = [f.name for f in getattr(options, "fields", ()) if f.name not in excluded]
    return [*columns, *getattr(serializer, "_declared_fields", ())]


def _distinct_words(names: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(words_of(" ".join(map(str, dict.fromkeys(names))))))

"""Matching against the part of RFC 6570 that resources use: {name}, {+path} and {?a,b}."""

import re
from urllib.parse import parse_qsl, unquote

LONGEST_URI = 2048

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S")
_QUERY = re.compile(r"\{\?(\w+(?:,\w+)*)\}\Z")
_VARIABLE = re.compile(r"\{(\+?)([A-Za-z_]\w*)\}")


class URITemplate:
    def __init__(self, text: str) -> None:
        if not _SCHEME.match(text):
            raise ValueError(f"{text!r} needs a scheme, as in 'book://{{id}}'")
        query = _QUERY.search(text)
        self.optional = tuple(query[1].split(",")) if query else ()
        pieces = _VARIABLE.split(text[: query.start()] if query else text)
        literals, operators, self.required = pieces[::3], pieces[1::3], tuple(pieces[2::3])
        self.variables = self.required + self.optional
        if re.search(r"[{}\s]", "".join(literals)):
            raise ValueError(f"{text!r} may hold only {{name}}, {{+name}} and a final {{?a,b}}")
        if len(set(self.variables)) < len(self.variables):
            raise ValueError(f"{text!r} repeats a variable")
        pattern = re.escape(literals[0])
        for index, (operator, after) in enumerate(zip(operators, literals[1:], strict=True)):
            # Only in a query does "&" end a value.
            value = "[^/?#&]" if "?" in "".join(literals[: index + 1]) else "[^/?#]"
            if operator:
                pattern += f"([^?#]+){re.escape(after)}"
            elif 0 < index < len(operators) - 1:
                # Atomic, or a long URI could have "{y}-{m}-{d}" try every way of splitting it.
                pattern += f"(?>({value}+?){re.escape(after)})"
            else:
                pattern += f"({value}+){re.escape(after)}"
        self._regex = re.compile(pattern + (r"(?:\?([^#]*))?" if query else "()"))

    def match(self, uri: str) -> dict[str, str] | None:
        """Return the variables that expand to ``uri``, or None if none do."""
        match = self._regex.fullmatch(uri) if len(uri) <= LONGEST_URI else None
        if match is None:
            return None
        *values, query = match.groups("")
        try:
            found = [unquote(value, errors="strict") for value in values]
            pairs = parse_qsl(query, errors="strict")
        except UnicodeDecodeError:
            return None
        optional = dict(pairs)
        if len(optional) < len(pairs) or not optional.keys() <= set(self.optional):
            return None
        return dict(zip(self.required, found, strict=True)) | optional

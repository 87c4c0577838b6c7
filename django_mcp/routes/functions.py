"""Reading a function's compiled code. It is never run, and needs no source file."""

import dis
import inspect
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

#: The body and the query, as patterns for an outline.
BODY = r"\S*request(?:' \S+)?\.(?:data|POST|FILES)\b"
QUERY = r"(?:\S+ 'request' )?\S*\.(?:query_params|GET)\b(?:\.(?:copy|dict) \(\))?"

_FRAMEWORK = {"builtins", "django", "rest_framework", "typing"}
_WORD = re.compile(r"[\w.@\[\]-]+")
_VARIABLE_VERB = re.compile(r"(LOAD|STORE)_(?:FAST|DEREF|GLOBAL)")
_CALLS = ("CALL", "CALL_KW", "CALL_FUNCTION_EX")
_ENDS = ("POP_TOP", "RETURN_VALUE", "STORE_ATTR", "STORE_SUBSCR")


class Function:
    def __init__(self, function: FunctionType) -> None:
        self.function = function
        self.name = function.__code__.co_name
        #: The attributes and globals that it uses.
        self.names = frozenset(function.__code__.co_names)
        self.is_projects = _is_projects(function)

    @cached_property
    def strings(self) -> frozenset[str]:
        """Its string constants, keyword arguments among them."""
        return frozenset(_strings(self.function.__code__.co_consts))

    @cached_property
    def outline(self) -> str:
        """What it does, in the order of evaluation and alike in every version of Python.

        ``q = request.GET.get("q")`` becomes ``request.GET.get 'q' () =q``. Besides, there are
        ``[]``, ``in`` and ``==`` after their operands, and ``;`` after any other statement.
        """
        return _outline(self.function.__code__)

    @cached_property
    def own_calls(self) -> list[str]:
        """The attributes that it takes from ``self`` or ``super()``."""
        return list(dict.fromkeys(re.findall(r" (?:self|super)(?: \(\))?\.(\w+)", self.outline)))

    @cached_property
    def helpers(self) -> list["Function"]:
        """The project's functions to which it hands the request."""
        given = self._named(r"\S*request ") if self.is_projects else ()
        return [helper for value in given for helper in read(value) if helper.is_projects]

    @cached_property
    def reads_body(self) -> bool:
        """Whether it says ``request.data``, and not merely ``serializer.data``."""
        return re.search(BODY, self.outline) is not None

    def classes(self, given: str | None = None) -> list[type]:
        """Return the classes that it names, in statements that go on to match ``given``, if any."""
        return [value for value in self._named(given) if issubclass(type(value), type)]

    def _named(self, given: str | None) -> Iterator[Any]:
        following = "" if given is None else rf"(?=(?: (?!=\w)[^ ;]+)*? {given})"
        for dotted in re.findall(rf" (\w[\w.]*){following}", self.outline):
            name, *attributes = dotted.split(".")
            value: Any = self._outer_names.get(name, self.function.__globals__.get(name))
            # Neither getattr() nor isinstance(): they would evaluate a lazy object.
            while type(value) is ModuleType and attributes:
                value = vars(value).get(attributes.pop(0))
            if not attributes:
                yield value

    @cached_property
    def _outer_names(self) -> dict[str, Any]:
        names, cells = self.function.__code__.co_freevars, self.function.__closure__ or ()
        filled = ((n, cell) for n, cell in zip(names, cells, strict=True) if cell != CellType())
        return {name: cell.cell_contents for name, cell in filled}


def read(member: Any) -> list[Function]:
    """Read a function from under its decorators. Of anything else there is nothing to read."""
    # isinstance() would evaluate a lazy object.
    return _read(member) if type(member) is FunctionType else []


@lru_cache(maxsize=256)
def definitions(cls: type, name: str) -> list[Function]:
    """Read every definition of a method, the nearest first."""
    return [f for base in cls.__mro__ if name in base.__dict__ for f in read(base.__dict__[name])]


def projects_methods(cls: type) -> list[Function]:
    """Read all that a class and its bases add to Django's and DRF's."""
    bases = filter(_is_projects, cls.__mro__)
    return [f for base in bases for member in vars(base).values() for f in read(member)]


def _is_projects(definition: Any) -> bool:
    return str(definition.__module__).partition(".")[0] not in _FRAMEWORK


@lru_cache(maxsize=4096)
def _read(member: FunctionType) -> list[Function]:
    function = inspect.unwrap(member)
    return [Function(function)] if type(function) is FunctionType else []


def _strings(constant: Any) -> Iterator[str]:
    if isinstance(constant, str):
        yield constant
    elif isinstance(constant, CodeType):
        yield from _strings(constant.co_consts)
    elif isinstance(constant, tuple | frozenset):
        for inner in constant:
            yield from _strings(inner)


@lru_cache(maxsize=64)
def _outline(code: CodeType) -> str:
    # Cached for the classes that one factory makes, whose methods share their code.
    steps = [_spell(step.opname, step.argval, step.argrepr) for step in dis.get_instructions(code)]
    return "".join([*steps, *(_outline(c) for c in code.co_consts if isinstance(c, CodeType))])


def _spell(operation: str, value: Any, symbol: str) -> str:
    if operation in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR"):
        return f".{value}"
    if operation == "LOAD_CONST":
        return f" '{value}'" if type(value) is str and _WORD.fullmatch(value) else " ?"
    if operation in _CALLS:
        return " ()"
    if operation in _ENDS:
        return " ;"
    if operation == "BINARY_SUBSCR" or symbol == "[]":
        return " []"
    if operation in ("CONTAINS_OP", "COMPARE_OP"):
        return " in" if operation == "CONTAINS_OP" else " ==" * (value in ("==", "!="))
    # One instruction may stand for two, as STORE_FAST_LOAD_FAST does.
    verbs = _VARIABLE_VERB.findall(operation)
    names = value if type(value) is tuple else [value]
    return "".join(f" {'=' * (v == 'STORE')}{n}" for v, n in zip(verbs, names, strict=False))

"""Reading one message: its JSON, its envelope and its era."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from django_mcp.protocol import codec
from django_mcp.protocol.errors import ProtocolError
from django_mcp.protocol.messages import CAPABILITIES_KEY, CLIENT_KEY, VERSION_KEY, read_message
from tests.support.agent import LEGACY, LEGACY_REVISIONS, MODERN, Peer

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

ids = st.integers() | st.text(max_size=8)
values = st.recursive(
    st.none() | st.booleans() | ids | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=6,
)
versions = st.sampled_from([MODERN, *LEGACY_REVISIONS, "1999-01-01", ""])
metas = st.fixed_dictionaries(
    {}, optional={VERSION_KEY: versions | values, CAPABILITIES_KEY: values, CLIENT_KEY: values}
)
near_messages = st.fixed_dictionaries(
    {"jsonrpc": st.just("2.0") | values, "method": st.just("tools/list") | values},
    optional={"id": ids | values, "params": st.fixed_dictionaries({"_meta": metas}) | values},
)
VALID = json.dumps(Peer().message("tools/call", {"name": "é", "arguments": {"a": [1.5]}})).encode()


def outcome(data, declared=None):
    """Return the message, or the error reply as a client would read it."""
    try:
        return read_message(data, declared)
    except ProtocolError as error:
        return json.loads(codec.encode(error.reply()))


def request(**fields):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list", **fields}).encode()


@seeded
@given(values, st.booleans())
def test_json_is_read_as_the_standard_library_reads_it(value, ascii_only):
    text = json.dumps(value, ensure_ascii=ascii_only)
    assert codec.decode(text) == codec.decode(text.encode()) == json.loads(text)


@seeded
@given(st.integers(0, len(VALID)), st.integers(0, 8), st.binary(max_size=8))
def test_a_damaged_message_is_read_or_refused_and_nothing_else(start, cut, patch):
    damaged = VALID[:start] + patch + VALID[start + cut :]
    read = outcome(damaged)
    if isinstance(read, dict):
        assert read["error"]["code"] in (-32700, -32600, -32602)
    else:
        assert read.params == (json.loads(damaged).get("params") or {})


@seeded
@given(near_messages, st.none() | versions)
def test_a_readable_id_is_echoed_and_no_other(message, declared):
    read = outcome(json.dumps(message), declared)
    expected = message["id"] if type(message.get("id")) in (int, str) else None
    if isinstance(read, dict):
        assert read.get("id", "left out") == ("left out" if expected is None else expected)
    else:
        assert read.id == expected
        assert type(read.client) is type(read.capabilities) is type(read.meta) is dict


@seeded
@given(st.lists(st.sampled_from(["[%s]", '{"k":%s}', '["]",[],%s]']), min_size=95, max_size=105))
def test_nesting_is_limited_at_exactly_100_levels(wrappers):
    text = "[]"
    for wrapper in wrappers:
        text = wrapper % text
    if len(wrappers) < 100:
        assert codec.decode(text.encode()) == json.loads(text)
    else:
        with pytest.raises(ValueError, match="deeper than 100"):
            codec.decode(text.encode())


def test_a_byte_order_mark_changes_nothing():
    assert read_message(b"\xef\xbb\xbf" + VALID) == read_message(VALID)


def test_brackets_in_text_and_side_by_side_are_not_nesting():
    value = ["[{" * 500, *[{"a": []}] * 500]
    assert codec.decode(json.dumps(value).encode()) == value


@pytest.mark.parametrize(
    "data",
    [b"", b"{", b"{} {}", b"NaN", b"[-Infinity]", b"1e999", b'"\xff"', rb'"\ud800"', '"\ud800"'],
)
def test_what_is_not_strict_json_is_a_parse_error(data):
    assert outcome(data)["error"]["code"] == -32700


@pytest.mark.parametrize(
    "fields",
    [
        *({"id": bad} for bad in (None, True, 1.5, [], {})),
        *({"method": bad} for bad in (None, 1, [])),
        *({"params": bad} for bad in ([], "", 0)),
        *({"jsonrpc": bad} for bad in ("1.0", 2.0)),
    ],
    ids=str,
)
def test_a_wrong_envelope_is_an_invalid_request_that_names_the_field(fields):
    error = outcome(request(**fields))["error"]
    assert error["code"] == -32600
    assert next(iter(fields)) in error["message"]


@pytest.mark.parametrize("request_id", [0, "", -1, 2**70, "é"])
def test_any_string_or_integer_is_an_id(request_id):
    assert read_message(request(id=request_id)).id == request_id


@pytest.mark.parametrize(
    ("declared", "in_meta", "modern", "revision"),
    [
        (None, None, False, "2025-03-26"),
        (LEGACY, None, False, LEGACY),
        (None, LEGACY, False, LEGACY),
        (None, MODERN, True, MODERN),
        (LEGACY, MODERN, True, MODERN),
        (MODERN, LEGACY, True, LEGACY),
        (None, "1999-01-01", True, "1999-01-01"),
    ],
)
def test_a_message_is_modern_if_anything_names_no_legacy_revision(
    declared, in_meta, modern, revision
):
    meta = {VERSION_KEY: in_meta, CAPABILITIES_KEY: {}} if in_meta else {"progressToken": 1}
    message = read_message(request(params={"_meta": meta}), declared)
    assert (message.modern, message.revision) == (modern, revision)

"""Trace context and spans, with OpenTelemetry's own SDK and Django instrumentation."""

import subprocess
import sys

import pytest
from opentelemetry import baggage, trace
from opentelemetry.instrumentation.django import DjangoInstrumentor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from django_mcp.signals import call_finished
from django_mcp.test import MCPClient
from tests.support.agent import MODERN, Agent, data_of
from tests.tooling import desk as desk_api

TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
CONTEXT = {
    "traceparent": f"00-{TRACE}-{PARENT}-01",
    "tracestate": "one=1, two@x=a b",
    "baggage": "team=north;lasting, room=DF%2028",
}
NAMES = [name.title() for name in CONTEXT]

pytestmark = pytest.mark.usefixtures("desk")


@pytest.fixture
def spans(settings, monkeypatch):
    """Trace as a project would, and return a function that gives the spans by name."""
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    # set_tracer_provider() would last for every later test.
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)
    settings.MIDDLEWARE = list(settings.MIDDLEWARE)
    DjangoInstrumentor().instrument()
    yield lambda: {span.name: span for span in exporter.get_finished_spans()}
    DjangoInstrumentor().uninstrument()


def received(agent, meta):
    headers = data_of(agent.call("whoami", _meta=meta))["headers"]
    return {name.lower(): headers[name] for name in NAMES if name in headers}


def test_trace_context_reaches_the_inner_request_with_no_tracer(agent):
    assert received(agent, CONTEXT) == CONTEXT
    assert received(agent, {"baggage": "a=1"}) == {"baggage": "a=1"}


def test_trace_context_reaches_the_inner_request_with_a_tracer(spans, agent):
    assert received(agent, CONTEXT) == CONTEXT


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("traceparent", f"00-{'0' * 32}-{PARENT}-01"),
        ("traceparent", f"ff-{TRACE}-{PARENT}-01"),
        ("traceparent", f"00-{TRACE}-{PARENT}-01\n"),
        ("traceparent", {"not": "text"}),
        ("tracestate", "one=1\r\nAuthorization: other"),
        ("baggage", "a=é"),
        ("baggage", "a=" + "b" * 9000),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_value_is_dropped_and_the_call_goes_on(agent, name, value):
    dropped = {name, "tracestate"} if name == "traceparent" else {name}
    assert received(agent, CONTEXT | {name: value}).keys() == CONTEXT.keys() - dropped


def test_the_messages_trace_is_not_mixed_with_the_transports(reader):
    outer = {"traceparent": f"00-{'a' * 32}-{'b' * 16}-01", "tracestate": "proxy=1"}
    agent, own = Agent(reader, headers=outer), {"traceparent": CONTEXT["traceparent"]}
    assert (received(agent, {}), received(agent, own)) == (outer, own)


def test_a_call_is_a_span_under_the_clients_with_djangos_inside(spans, agent):
    agent.call("whoami", _meta=CONTEXT)
    outer, call, inner = (spans()[n] for n in ("POST mcp/", "tools/call whoami", "GET whoami/"))
    assert (call.context.trace_id, call.parent.span_id) == (int(TRACE, 16), int(PARENT, 16))
    assert [link.context.span_id for link in call.links] == [outer.context.span_id]
    assert inner.parent.span_id == call.context.span_id
    assert (call.kind, call.status.is_unset) == (trace.SpanKind.SERVER, True)
    assert call.attributes == {
        "mcp.method.name": "tools/call",
        "mcp.protocol.version": MODERN,
        "jsonrpc.request.id": "1",
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "whoami",
    }


def test_with_no_context_the_span_is_under_the_endpoints(spans, agent):
    agent.call("whoami")
    call = spans()["tools/call whoami"]
    assert (call.parent.span_id, call.links) == (spans()["POST mcp/"].context.span_id, ())


def test_baggage_is_current_during_the_call_alone(spans, agent):
    seen = []

    def note(**kwargs):
        seen.append(baggage.get_baggage("room"))

    call_finished.connect(note)
    agent.call("whoami", _meta=CONTEXT)
    agent.call("whoami")
    call_finished.disconnect(note)
    assert seen == ["DF 28", None]


def test_failures_are_marked_as_the_conventions_say(spans, agent):
    agent.call("vault")
    agent.rpc("tools/call", {"name": "unheard_of"})
    refused, unknown = spans()["tools/call vault"], spans()["tools/call"]
    assert refused.attributes["error.type"] == "tool_error"
    assert refused.status.status_code is trace.StatusCode.ERROR
    assert unknown.attributes["rpc.response.status_code"] == "-32602"
    assert "error.type" not in unknown.attributes
    assert unknown.status.is_unset


def test_a_json_rpc_error_that_is_not_a_bad_request_fails_the_span(spans, agent):
    code = str(agent.rpc("tools/call", {"name": "sign"})["error"]["code"])
    span = spans()["tools/call sign"]
    assert span.attributes["error.type"] == span.attributes["rpc.response.status_code"] == code
    assert span.status.status_code is trace.StatusCode.ERROR


def test_a_question_is_no_failure(spans, reader):
    Agent(reader, capabilities={"elicitation": {}}).call("sign")
    assert spans()["tools/call sign"].status.is_unset


def test_resources_prompts_and_search_mode_have_spans(spans, mount, reader):
    mount(*desk_api.urlpatterns, CATALOG="search")
    client = MCPClient(reader)
    client.read_resource("drawer://top")
    client.get_prompt("draft", {"text": "memo"})
    client.call_tool("call_read_tool", {"name": "plain"})
    assert spans()["resources/read"].attributes["mcp.resource.uri"] == "drawer://top"
    assert spans()["prompts/get draft"].attributes["gen_ai.prompt.name"] == "draft"
    assert "tools/call plain" in spans()


@pytest.mark.django_db(transaction=True)
def test_a_streamed_call_keeps_its_trace_in_the_worker(spans, reader):
    MCPClient(reader).call_tool("count", progress=lambda report: None)
    assert len({span.context.trace_id for span in spans().values()}) == 1
    assert spans()["GET count/"].parent.span_id == spans()["tools/call count"].context.span_id


def test_a_project_that_does_not_trace_never_imports_opentelemetry(deployment):
    script = (
        "import sys, django; django.setup(); from django_mcp import Server\n"
        "assert 'content' in Server().call_tool('get_api_stats')\n"
        "assert not [name for name in sys.modules if name.startswith('opentelemetry')]"
    )
    subprocess.run([sys.executable, "-c", script], env=deployment.env, check=True)

from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.response import Response

from django_mcp import describe_prompt, describe_route, get_context

ROOTS = {"method": "roots/list", "params": {}}


def form(message, field):
    schema = {"type": "object", "properties": {field: {"type": "string"}}, "required": [field]}
    params = {"message": message, "requestedSchema": schema}
    return {"method": "elicitation/create", "params": params}


def sampling(text):
    messages = [{"role": "user", "content": {"type": "text", "text": text}}]
    return {"method": "sampling/createMessage", "params": {"messages": messages, "maxTokens": 100}}


class Name(serializers.Serializer):
    name = serializers.CharField()


class Colour(serializers.Serializer):
    color = serializers.CharField()


class Agreement(serializers.Serializer):
    ok = serializers.BooleanField()


class Background(serializers.Serializer):
    context = serializers.CharField()


@describe_route(name="test_input_required_result_elicitation")
@api_view(["GET"])
def elicitation(request):
    """Ask for a name. The suite may answer before it is asked, so no state is required."""
    question = {"user_name": form("What is your name?", "name")}
    answer = get_context(request).ask(question, require_state=False)["user_name"]
    return Response(f"Hello, {answer.get('content', {}).get('name')}!")


@describe_route(name="test_streaming_elicitation")
@api_view(["GET"])
def streaming_elicitation(request):
    """Ask for a name, with no request on the stream."""
    return Response(get_context(request).elicit("What is your name?", Name))


@describe_route(name="test_input_required_result_sampling")
@api_view(["GET"])
def ask_the_model(request):
    """Ask the client's model a question."""
    question = sampling("What is the capital of France?")
    return Response(get_context(request).ask({"capital_question": question}))


@describe_route(name="test_missing_capability")
@api_view(["GET"])
def needs_sampling(request):
    """Need a client that can sample."""
    return Response(get_context(request).ask({"greeting": sampling("Say hello.")}))


@describe_route(name="test_input_required_result_list_roots")
@api_view(["GET"])
def list_roots(request):
    """Ask for the client's roots."""
    return Response(get_context(request).ask({"client_roots": ROOTS}))


@describe_route(name="test_input_required_result_request_state")
@api_view(["GET"])
def request_state(request):
    """Go on only with an answer and the state that came with its question."""
    answer = get_context(request).elicit("Please confirm.", Agreement, key="confirm")
    return Response(f"state-ok: {answer['ok']}")


@describe_route(name="test_input_required_result_tampered_state")
@api_view(["GET"])
def tampered_state(request):
    """Refuse a state that has been altered."""
    return Response(get_context(request).elicit("Please confirm.", Agreement, key="confirm"))


@describe_route(name="test_input_required_result_multiple_inputs")
@api_view(["GET"])
def multiple_inputs(request):
    """Ask three things at once."""
    questions = {
        "user_name": form("What is your name?", "name"),
        "greeting": sampling("Write a greeting."),
        "client_roots": ROOTS,
    }
    return Response(get_context(request).ask(questions))


@describe_route(name="test_input_required_result_multi_round")
@api_view(["GET"])
def multi_round(request):
    """Ask two things, one after the other."""
    context = get_context(request)
    name = context.elicit("What is your name?", Name, key="step1")
    return Response(name | context.elicit("What is your favourite colour?", Colour, key="step2"))


@describe_route(name="test_input_required_result_capabilities")
@api_view(["GET"])
def capabilities(request):
    """Ask only what the client can answer."""
    context = get_context(request)
    questions = {"elicitation": form("What is your name?", "name"), "sampling": sampling("Hello?")}
    return Response(context.ask({k: v for k, v in questions.items() if k in context.capabilities}))


@describe_prompt("test_input_required_result_prompt")
@api_view(["GET"])
def asking_prompt(request):
    """A prompt that first asks for background."""
    answer = get_context(request).elicit("What is it about?", Background, key="user_context")
    return Response(f"Bear this in mind: {answer['context']}")

"""The params of each method."""

from typing import Any

import msgspec


class Initialize(msgspec.Struct, rename="camel"):
    protocol_version: str
    #: These two are only checked here. The stdio transport keeps them.
    capabilities: dict[str, Any] = {}
    client_info: dict[str, Any] = {}


class Listing(msgspec.Struct):
    cursor: str | None = None


class Named(msgspec.Struct):
    """Of tools/call and prompts/get."""

    name: str
    arguments: dict[str, Any] | None = None


class Addressed(msgspec.Struct):
    uri: str


class Filter(msgspec.Struct, rename="camel"):
    tools_list_changed: bool | None = None
    prompts_list_changed: bool | None = None
    resources_list_changed: bool | None = None
    resource_subscriptions: list[str] | None = None


class Listen(msgspec.Struct):
    notifications: Filter


class Retry(msgspec.Struct, rename="camel"):
    """What a client adds to a request that was answered with input_required."""

    request_state: str | None = None
    input_responses: dict[str, Any] | None = None


class PromptReference(msgspec.Struct, tag="ref/prompt"):
    name: str


class ResourceReference(msgspec.Struct, tag="ref/resource"):
    uri: str


class PartialArgument(msgspec.Struct):
    name: str
    value: str


class OtherArguments(msgspec.Struct):
    arguments: dict[str, str] = {}


class Completion(msgspec.Struct):
    ref: PromptReference | ResourceReference
    argument: PartialArgument
    context: OtherArguments | None = None

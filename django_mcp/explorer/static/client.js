// One JSON-RPC request to the endpoint, sent as any MCP client would send it.

import { credentials } from "./identity.js";
import { bare, parse, tryParse, typeOf } from "./json.js";
import { read } from "./site.js";

/**
 * Resolve to {status, reply, transcript}. `reply` is undefined if the answer is not JSON-RPC.
 * `onMessage(direction, message)` sees every message, notifications included.
 */
export async function send(endpoint, { method, params, schema }, { signal, onMessage } = {}) {
  if (!endpoint.url) {
    throw new Error(
      `The address ${endpoint.path} has parameters that this page's address lacks. ` +
        "Include django_mcp.explorer.urls under the same prefix to call it.",
    );
  }
  const { id, ticket, csrf } = await read("ticket");
  const message = { jsonrpc: "2.0", id, method, params: { ...params, _meta: meta(endpoint, id) } };
  const identity = credentials(csrf);
  const name = params.name ?? params.uri ?? params.taskId;
  onMessage?.("sent", message);
  const response = await fetch(endpoint.url, {
    method: "POST",
    body: JSON.stringify(message),
    credentials: identity.credentials,
    redirect: "manual",
    signal,
    headers: {
      ...identity.headers,
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
      "MCP-Protocol-Version": endpoint.revision,
      "Mcp-Method": method,
      ...(name && { "Mcp-Name": headerText(name) }),
      ...Object.fromEntries(mirroredArguments(schema, params.arguments)),
      "Mcp-Explorer-Ticket": ticket,
    },
  });
  for await (const { transcript, ...received } of messagesIn(response)) {
    onMessage?.("received", received);
    if (!received.method) return { status: response.status, reply: received, transcript };
  }
  return { status: response.status };
}

function meta(endpoint, id) {
  return {
    "io.modelcontextprotocol/protocolVersion": endpoint.revision,
    "io.modelcontextprotocol/clientCapabilities": {
      elicitation: { form: {} },
      extensions: { "io.modelcontextprotocol/tasks": {} },
    },
    "io.modelcontextprotocol/clientInfo": { name: "django-mcp-explorer", version: "1" },
    progressToken: id,
  };
}

function* mirroredArguments(schema, values) {
  for (const [key, member] of Object.entries(schema?.properties ?? {})) {
    const value = values?.[key];
    if (typeOf(value) === "object") yield* mirroredArguments(member, value);
    else if (member["x-mcp-header"] && value != null) {
      yield [`Mcp-Param-${member["x-mcp-header"]}`, headerText(bare(value))];
    }
  }
}

function headerText(text) {
  if (!/[^ -~]|^ | $|^=\?base64\?.*\?=$/.test(text)) return text;
  return `=?base64?${btoa(String.fromCharCode(...new TextEncoder().encode(text)))}?=`;
}

async function* messagesIn(response) {
  if (!response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
    const message = tryParse(await response.text());
    if (message?.jsonrpc) yield message;
    return;
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    yield* lines.filter((line) => line.startsWith("data:")).map((line) => parse(line.slice(5)));
  }
}

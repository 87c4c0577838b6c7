// How each kind of thing is asked for: its arguments as a schema, and the request that they make.

import { send } from "./client.js";
import { bare } from "./json.js";

const VARIABLES = /\{([+?]?)([\w,]+)\}/g;

export const KINDS = {
  tools: {
    verb: "Call",
    schema: (endpoint, { inputSchema }) => inputSchema,
    request: ({ name, inputSchema }, values) => ({
      method: "tools/call",
      params: { name, arguments: values },
      schema: inputSchema,
    }),
  },
  resources: {
    verb: "Read",
    schema: (endpoint, { uriTemplate: uri = "" }) =>
      textSchema(endpoint, { type: "ref/resource", uri }, variablesOf(uri)),
    request: ({ uri, uriTemplate }, values) => ({
      method: "resources/read",
      params: { uri: uri ?? expand(uriTemplate, values) },
    }),
  },
  prompts: {
    verb: "Get",
    schema: (endpoint, { name, arguments: declared = [] }) =>
      textSchema(endpoint, { type: "ref/prompt", name }, declared),
    request: ({ name }, values) => ({ method: "prompts/get", params: { name, arguments: values } }),
  },
};

function textSchema(endpoint, ref, declared) {
  const member = ({ name, description }) => [
    name,
    { type: "string", description, suggest: (value) => complete(endpoint, ref, { name, value }) },
  ];
  return {
    properties: Object.fromEntries(declared.map(member)),
    required: declared.filter((each) => each.required).map((each) => each.name),
  };
}

async function complete(endpoint, ref, argument) {
  const request = { method: "completion/complete", params: { ref, argument } };
  // Whatever is wrong here, the call itself will report.
  const answer = await send(endpoint, request).catch(() => null);
  return answer?.reply?.result?.completion.values ?? [];
}

function variablesOf(template) {
  return [...template.matchAll(VARIABLES)].flatMap(([, operator, names]) =>
    names.split(",").map((name) => ({ name, required: operator !== "?" })),
  );
}

function expand(template, values) {
  const given = new Map(Object.entries(values).filter(([, value]) => value !== ""));
  const encoded = (name) => encodeURIComponent(bare(given.get(name)));
  return template.replace(VARIABLES, (_, operator, names) => {
    if (operator === "?") {
      const pairs = names.split(",").filter((name) => given.has(name));
      return pairs.length ? `?${pairs.map((name) => `${name}=${encoded(name)}`).join("&")}` : "";
    }
    if (!given.has(names)) throw new Error(`${names} is required.`);
    return operator ? encoded(names).replaceAll("%2F", "/") : encoded(names);
  });
}

// What a call was underneath: its JSON-RPC messages, and the HTTP request that it became.

import { codeBlock, jsonBlock } from "./code.js";
import { fill, h } from "./dom.js";
import { methodLabel } from "./labels.js";
import { tabs } from "./tabs.js";

export function wire() {
  const http = h("div.scroll.http", { tabindex: 0 });
  const messages = h("div.scroll.messages", { tabindex: 0 });
  const pages = [
    { label: "HTTP request", panel: http },
    { label: "JSON-RPC", panel: messages },
  ];
  const { bar, panels } = tabs("Underneath", pages);
  fill(http, h("p.empty", {}, "The request that the view received appears here."));
  fill(messages, h("p.empty", {}, "The messages to and from the endpoint appear here."));
  return {
    element: h("section.wire", {}, bar, panels),
    clear() {
      fill(http);
      fill(messages);
    },
    addMessage(direction, message) {
      messages.append(messageView(direction, message));
    },
    showTranscript({ reply, transcript }) {
      const withheld = transcript === undefined && reply?.result;
      const excuse = withheld ? "The endpoint refused this call's ticket." : "No view answered.";
      fill(http, transcript ? transcriptView(transcript) : h("p.empty", {}, excuse));
    },
  };
}

function messageView(direction, message) {
  const name = message.method ?? (message.error ? "error" : "result");
  const summary = h("summary", {}, h("span.faint", {}, direction), " ", name);
  const details = h("details", { open: !name.startsWith("notifications/") }, summary);
  details.append(jsonBlock(message));
  return details;
}

function transcriptView({ method, target, headers, body, status, reason, response_headers }) {
  return [
    h("p.route", {}, methodLabel(method), " ", h("span", {}, target)),
    body && codeBlock(body),
    headerList(headers),
    h("p.route", {}, h(status < 300 ? "span.good" : "span.bad", {}, `${status} ${reason}`)),
    headerList(response_headers),
  ];
}

function headerList(headers) {
  const entries = Object.entries(headers);
  const hidden = entries.filter(([, value]) => value === "(hidden)").map(([name]) => name);
  return h(
    "dl.headers",
    {},
    entries
      .filter(([name]) => !hidden.includes(name))
      .map(([name, value]) => [h("dt", {}, name), h("dd", { title: value }, value)]),
    hidden.length > 0 && [h("dt", {}, "values hidden"), h("dd.faint", {}, hidden.join(", "))],
  );
}

// The pages on which nothing is called.

import { h } from "./dom.js";
import { count, notice, prose } from "./labels.js";

const KEYS = [
  [["/"], "Search"],
  [["↑", "↓"], "Move through the list"],
  [["Enter"], "Open, or send from a field"],
  [["Shift", "Enter"], "Start a new line in a field"],
  [["Ctrl", "Enter"], "Send from anywhere in the form"],
];
const NO_SESSION =
  "This endpoint has no SessionAuthentication, so your login may mean nothing to it. " +
  "Paste an Authorization header above.";

/** `onReason(reason)` lists the routes that are unexposed for that reason. */
export function overview(endpoint, onReason) {
  const reasons = [...Map.groupBy(endpoint.unexposed, (route) => route.reason)]
    .map(([reason, routes]) => [reason, routes.length])
    .sort(([, one], [, other]) => other - one);
  const reasonRow = ([reason, total]) => [
    h("dt", {}, count(total)),
    h("dd", {}, h("button.link", { onclick: () => onReason(reason) }, reason)),
  ];
  const keyRow = ([keys, use]) => [
    h("dt", {}, keys.map((key) => h("kbd", {}, key))),
    h("dd", {}, use),
  ];
  return h(
    "div.page",
    {},
    h("h1.name", { tabindex: -1 }, endpoint.name, " ", h("span.faint", {}, endpoint.version)),
    h("p.route", {}, endpoint.url ? new URL(endpoint.url, location).href : endpoint.path),
    endpoint.instructions && h("p.description", {}, prose(endpoint.instructions)),
    !endpoint.takes_session && notice(NO_SESSION),
    reasons.length > 0 && [
      h("h2", {}, "Why routes have no tool"),
      h("dl.tally", {}, reasons.map(reasonRow)),
    ],
    h("h2", {}, "Keys"),
    h("dl.tally", {}, KEYS.map(keyRow)),
  );
}

export function unexposed(route) {
  return h(
    "div.page",
    {},
    h("h1", { tabindex: -1 }, `${route.method} ${route.path}`),
    h("p.route", {}, route.view),
    h("h2", {}, "Why it has no tool"),
    h("p.description", {}, route.reason),
  );
}

export function failure(error) {
  return h("div.page", {}, notice(error.message));
}

export function waiting() {
  return h("div.page", { "aria-busy": "true" }, h("p.empty.late", {}, "Loading…"));
}

// One tool, resource or prompt, opened: what it says of itself, its arguments and its result.

import { call } from "./call.js";
import { confirmWrite } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { editor } from "./editor.js";
import { KINDS } from "./kinds.js";
import { breakable, notice, prose, routeLabel, size } from "./labels.js";
import { outcome } from "./outcome.js";

const HINTS = {
  readOnlyHint: "read-only",
  destructiveHint: "destructive",
  idempotentHint: "idempotent",
  openWorldHint: "open world",
};

export function bench(endpoint, kindName, name, entry) {
  if (entry.fault) {
    const reason = notice(`Agents are not offered this: ${entry.fault}.`);
    return h("div.page", {}, h("h1", {}, name), routeLabel(entry), reason);
  }
  const { definition } = entry;
  const kind = KINDS[kindName];
  const problem = h("div");
  const fields = editor(kind.schema(endpoint, definition), definition, report);
  const pane = outcome(endpoint, follow);
  const button = h("button.primary", { type: "submit" }, kind.verb);
  let busy = false;

  function report(error) {
    fill(problem, error && notice(error.message));
    error?.element?.focus();
  }

  async function run() {
    if (busy) return;
    busy = true;
    try {
      const values = fields.read();
      const request = kind.request(definition, values);
      report(null);
      // With confirm=True the server asks, and once is enough.
      if (entry.writes && !entry.confirms && !(await confirmWrite(entry, values))) return;
      button.setAttribute("aria-disabled", true);
      await call(endpoint, request, pane);
    } catch (error) {
      report(error);
    } finally {
      busy = false;
      button.removeAttribute("aria-disabled");
    }
  }

  function follow(values) {
    fields.write(values);
    button.focus();
    run();
  }

  function onsubmit(event) {
    event.preventDefault();
    run();
  }

  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onsubmit(event);
  }

  const shortcut = h("span.faint", {}, h("kbd", {}, "Ctrl"), " ", h("kbd", {}, "Enter"));
  const request = h(
    "form.request",
    { onsubmit, onkeydown },
    h("div.scroll", {}, heading(name, entry), fields.element),
    h("footer", {}, problem, button, shortcut),
  );
  return h("div.bench", {}, request, pane.element);
}

function heading(name, entry) {
  const { title, description, mimeType, annotations = {} } = entry.definition;
  const hints = Object.keys(HINTS).filter((key) => annotations[key]);
  // The route has a line of its own.
  const text = description.replace(new RegExp(`^${entry.method} /\\S*(\\n\\n|$)`), "");
  return h(
    "header",
    {},
    h("h1", { tabindex: -1 }, breakable(name)),
    routeLabel(entry),
    title && h("p.title", {}, title),
    text && h("p.description", {}, prose(text)),
    h(
      "ul.facts",
      {},
      hints.map((key) => h("li.pill", { "data-hint": key }, HINTS[key])),
      entry.confirms && h("li.pill", {}, "asks first"),
      mimeType && h("li.pill", {}, mimeType),
      h("li", { title: "The size of its definition, which a model has to read" }, size(entry.size)),
      h("li.view", { title: entry.view }, entry.view.split(".").slice(-2).join(".")),
    ),
  );
}

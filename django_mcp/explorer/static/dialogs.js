// The two questions that a call can raise: "are you sure?", and whatever its view asks.

import { jsonBlock } from "./code.js";
import { fill, h, uniqueId } from "./dom.js";
import { form } from "./form.js";
import { notice, routeLabel } from "./labels.js";

const LONGEST_SHOWN = 400;

export async function confirmWrite(entry, values) {
  const destructive = entry.definition.annotations.destructiveHint;
  const effect = destructive ? "overwrite or delete" : "change";
  const body = [
    routeLabel(entry),
    h("p", {}, `This is a real call. It can ${effect} data.`),
    Object.keys(values).length > 0 && jsonBlock(withoutFiles(values)),
  ];
  const answer = await ask(`Call ${entry.definition.name}?`, body, (close) => [
    h("button", { autofocus: true, onclick: () => close("cancel") }, "Cancel"),
    h(destructive ? "button.danger" : "button.primary", { type: "submit" }, "Confirm"),
  ]);
  return answer === "accept";
}

/** Put an elicitation/create request to the person, and return the result to send back. */
export async function elicit({ message, requestedSchema }) {
  const members = Object.entries(requestedSchema.properties);
  const properties = Object.fromEntries(
    members.map(([name, member]) => [name, { ...member, caption: member.title, checkbox: true }]),
  );
  const defaults = members.filter(([, member]) => member.default !== undefined);
  const values = Object.fromEntries(defaults.map(([name, member]) => [name, member.default]));
  const fields = form({ ...requestedSchema, properties }, values);
  const body = [h("p.question", {}, message), fields.element];
  const buttons = (close) => [
    h("button", { onclick: () => close("decline") }, "Decline"),
    h("button.primary", { type: "submit" }, "Accept"),
  ];
  const action = await ask("The server asks", body, buttons, fields.read);
  return action === "accept" ? { action, content: fields.read() } : { action };
}

/** Resolve to "accept" once `check` passes, to what a button closes with, or to "cancel". */
function ask(title, body, buttons, check = () => {}) {
  const id = uniqueId();
  const problem = h("div");
  const close = (action) => dialog.close(action);
  function onsubmit(event) {
    event.preventDefault();
    try {
      check();
      close("accept");
    } catch (error) {
      fill(problem, notice(error.message));
    }
  }
  const content = [h("h2", { id }, title), body, problem, h("footer", {}, buttons(close))];
  const dialog = h("dialog", { "aria-labelledby": id }, h("form", { onsubmit }, content));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue || "cancel");
    });
  });
}

function withoutFiles(value, key) {
  if (key === "content_base64" && value?.length > LONGEST_SHOWN) return `${value.slice(0, 40)}…`;
  if (Array.isArray(value)) return value.map((item) => withoutFiles(item));
  if (typeof value !== "object" || value === null || JSON.isRawJSON(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, withoutFiles(v, k)]));
}

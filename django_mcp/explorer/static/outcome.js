// The pane that shows how a call is going, and what came of it.

import { adviceOn } from "./advice.js";
import { resultView } from "./blocks.js";
import { jsonBlock } from "./code.js";
import { fill, h } from "./dom.js";
import { bare, tryParse } from "./json.js";
import { count, notice, size } from "./labels.js";
import { wire } from "./wire.js";

const SEQUELS = { next: "Next page", read: "Read what was left out" };

/** `onFollow(arguments)` makes the call that a result's _mcp member leads to. */
export function outcome(endpoint, onFollow) {
  const status = h("p.status", { role: "status" });
  const actions = h("div.sequels");
  const body = h("div.scroll.result", { tabindex: 0, role: "region", "aria-label": "Result" });
  const underneath = wire();
  const header = h("header", {}, h("h2", {}, "Result"), status, actions);
  fill(body, h("p.empty", {}, "Nothing has been sent yet."));

  function begin(onStop) {
    fill(status, "Waiting…");
    fill(actions, h("button", { onclick: onStop }, "Stop"));
    fill(body);
    underneath.clear();
  }

  function onMessage(direction, message) {
    underneath.addMessage(direction, message);
    if (message.method !== "notifications/progress") return;
    const { progress, total, message: text } = message.params;
    const bar = h("progress", total ? { value: bare(progress), max: bare(total) } : {});
    const done = total ? `${bare(progress)} of ${bare(total)}` : bare(progress);
    fill(body, h("div.progress", {}, bar, h("p", {}, h("span.faint", {}, done), " ", text)));
  }

  function beginTask(answer, onCancel) {
    fill(status, "Running as a task…");
    fill(actions, h("button", { onclick: onCancel }, "Cancel the task"));
    underneath.showTranscript(answer);
  }

  function onTask(text) {
    fill(body, h("div.progress", {}, h("progress"), h("p", {}, text)));
  }

  function finish(answer, milliseconds) {
    const { result, error } = answer.reply ?? {};
    const failed = !result || result.isError;
    const code = answer.transcript?.status ?? (answer.status === 200 ? null : answer.status);
    const verdict = [code, failed ? "Error" : "OK"].filter(Boolean).join(" ");
    const advice = adviceOn(endpoint, answer);
    fill(
      status,
      h(failed ? "span.pill.bad" : "span.pill.good", {}, verdict),
      h("span", {}, `${count(Math.round(milliseconds))} ms`),
      result && h("span", {}, size(sizeOf(result))),
    );
    fill(actions, result && !failed && sequelButtons(result));
    fill(body, advice && notice(advice), result && resultView(result), error && jsonBlock(error));
    underneath.showTranscript(answer);
  }

  function fail(label, reason) {
    fill(status, h("span.pill.bad", {}, label));
    fill(actions);
    fill(body, notice(reason));
  }

  function sequelButtons(result) {
    const notes = (result.structuredContent ?? tryParse(result.content?.at(-1)?.text))?._mcp;
    // The rest of a task's result is for get_task to read. This tool would start another.
    if (/^Read more with get_task/.test(notes?.note)) return [];
    return Object.entries(SEQUELS).map(
      ([key, label]) => notes?.[key] && h("button", { onclick: () => onFollow(notes[key]) }, label),
    );
  }

  const element = h("div.outcome", {}, h("section", {}, header, body), underneath.element);
  return { element, begin, onMessage, beginTask, onTask, finish, fail };
}

/** Measure what a model reads, which leaves out the copy in structuredContent. */
function sizeOf(result) {
  const parts = result.content?.map((block) => block.text ?? JSON.stringify(block));
  return new Blob(parts ?? [JSON.stringify(result)]).size;
}

// One call from start to end, through as many rounds of questions as the server has.

import { send } from "./client.js";
import { elicit } from "./dialogs.js";
import { awaitTask } from "./task.js";

export async function call(endpoint, request, pane) {
  const stopper = new AbortController();
  const options = { signal: stopper.signal, onMessage: pane.onMessage };
  let retry = {};
  pane.begin(() => stopper.abort());
  try {
    for (;;) {
      const started = performance.now();
      const params = { ...request.params, ...retry };
      let answer = await send(endpoint, { ...request, params }, options);
      if (answer.reply?.result?.resultType === "task") {
        answer = await awaitTask(endpoint, answer, pane);
      }
      const result = answer.reply?.result;
      if (result?.status === "cancelled") return pane.fail("Stopped", "The task was cancelled.");
      if (result?.resultType !== "input_required") {
        return pane.finish(answer, performance.now() - started);
      }
      retry = { requestState: result.requestState, inputResponses: await answersTo(result) };
    }
  } catch (error) {
    if (!stopper.signal.aborted) return pane.fail("Failed", error.message);
    pane.fail("Stopped", "The connection was closed. The view may still run to its end.");
  }
}

async function answersTo({ inputRequests = {} }) {
  const answers = [];
  for (const [key, { params }] of Object.entries(inputRequests)) {
    answers.push([key, await elicit(params)]);
  }
  return Object.fromEntries(answers);
}

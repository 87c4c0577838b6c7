// A call that became a task: ask after it until it ends.

import { send } from "./client.js";

/** Resolve to the call's answer, with the task's result or error in place of the task. */
export async function awaitTask(endpoint, answer, pane) {
  let task = answer.reply.result;
  const params = { taskId: task.taskId };
  const cancel = () =>
    send(endpoint, { method: "tasks/cancel", params }, { onMessage: pane.onMessage }).catch(
      (error) => pane.onTask(error.message),
    );
  pane.beginTask(answer, cancel);
  while (task.status === "working") {
    pane.onTask(task.statusMessage);
    await new Promise((resolve) => setTimeout(resolve, task.pollIntervalMs));
    const polled = await send(endpoint, { method: "tasks/get", params });
    task = polled.reply?.result;
    // Only the last poll joins the messages, which would otherwise grow without end.
    if (task?.status !== "working" && polled.reply) pane.onMessage("received", polled.reply);
    if (!task) return { ...polled, transcript: answer.transcript };
  }
  return { ...answer, reply: task.status === "cancelled" ? { result: task } : task };
}

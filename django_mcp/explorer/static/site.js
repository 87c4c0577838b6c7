// Reading the explorer's own views, which answer only to a staff member's session.

import { parse } from "./json.js";

export async function read(view, query = {}) {
  const response = await fetch(`${view}/?${new URLSearchParams(query)}`, { redirect: "manual" });
  if (response.type === "opaqueredirect") {
    throw new Error("Your session has ended. Sign in again in another tab, or reload this page.");
  }
  if (response.ok) return parse(await response.text());
  const explained = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(explained ? await response.text() : `The server answered ${response.status}.`);
}

// Loads an endpoint, and shows the page that the address names: ?endpoint=0#tools/book_list.

import { bench } from "./bench.js";
import { fill, h } from "./dom.js";
import { askForHeader } from "./identity.js";
import * as pages from "./pages.js";
import { sidebar } from "./sidebar.js";
import { read } from "./site.js";

const main = document.getElementById("main");
const number = new URLSearchParams(location.search).get("endpoint") ?? "0";
// Opened pages are kept, so that arguments and results are there on the way back.
const opened = new Map();

const hrefOf = (kind, name) => `#${kind}/${encodeURIComponent(name)}`;

async function start() {
  if (!JSON.rawJSON) {
    throw new Error("The explorer needs a browser with JSON.rawJSON, to keep long numbers whole.");
  }
  fill(main, pages.waiting());
  const { endpoints, revision } = await read("endpoints");
  offerEndpoints(endpoints);
  const contents = await read("contents", { endpoint: number });
  const endpoint = { ...contents, ...endpoints[number], revision };
  document.getElementById("server-name").textContent = endpoint.name;
  if (!endpoint.takes_session) askForHeader();
  const side = sidebar(endpoint, hrefOf);
  addEventListener("hashchange", () => show(endpoint, side, true));
  await show(endpoint, side, false);
  // Without them, the search still has names and paths.
  read("descriptions", { endpoint: number }).then(side.describeTools, console.warn);
}

function offerEndpoints(endpoints) {
  const picker = document.getElementById("endpoint");
  fill(picker, endpoints.map(({ path }, value) => h("option", { value }, path)));
  picker.value = number;
  picker.disabled = endpoints.length < 2;
  picker.onchange = () => location.assign(`?endpoint=${picker.value}`);
}

async function show(endpoint, side, takeFocus) {
  const { hash } = location;
  const [kind, encoded = ""] = hash.slice(1).split("/");
  side.mark(kind, hash);
  let page = opened.get(hash);
  if (!page) {
    fill(main, pages.waiting());
    try {
      page = await pageFor(endpoint, side, kind, decodeURIComponent(encoded));
      opened.set(hash, page);
    } catch (error) {
      page = pages.failure(error);
    }
  }
  if (hash !== location.hash) return;
  fill(main, page);
  const heading = page.querySelector("h1");
  document.title = `${heading?.textContent ?? endpoint.name} · MCP explorer`;
  if (takeFocus && !document.activeElement.matches("input, dialog *")) heading?.focus();
}

async function pageFor(endpoint, side, kind, name) {
  if (!kind) return pages.overview(endpoint, (reason) => side.find("unexposed", reason));
  if (kind === "unexposed" && endpoint.unexposed[name]) {
    return pages.unexposed(endpoint.unexposed[name]);
  }
  return bench(endpoint, kind, name, await read("definition", { endpoint: number, kind, name }));
}

start().catch((error) => fill(main, pages.failure(error)));

// The content of a result: text, images, files, and the messages of a prompt.

import { codeBlock, jsonBlock, textBlock } from "./code.js";
import { h } from "./dom.js";
import { size } from "./labels.js";

export function resultView(result) {
  if (result.content?.length === 0) return h("p.empty", {}, "No content.");
  if (result.content) return result.content.map(blockView);
  if (result.contents) return result.contents.map(resourceView);
  if (!result.messages) return jsonBlock(result);
  return result.messages.map(({ role, content }) => captioned(role, blockView(content)));
}

function blockView(block) {
  if (block.type === "text") return codeBlock(block.text);
  if (block.type === "resource") return resourceView(block.resource);
  if (block.data === undefined) return jsonBlock(block);
  return bytesView(block.data, block.mimeType);
}

function resourceView({ uri, mimeType, text, blob }) {
  if (text === undefined) return captioned(uri, bytesView(blob, mimeType));
  return captioned([uri, mimeType].filter(Boolean).join(" · "), codeBlock(text));
}

function captioned(caption, content) {
  return h("figure", {}, h("figcaption", {}, caption), content);
}

function bytesView(base64, type = "application/octet-stream") {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const subtype = /\/([a-z0-9]+)/.exec(type)?.[1] ?? "bin";
  const download = h("button", { onclick: () => save(bytes, `result.${subtype}`) }, "Download");
  const view = h("div.bytes", {}, h("p", {}, `${type} · ${size(bytes.length)}`, download));
  if (type.startsWith("image/svg")) view.append(textBlock(new TextDecoder().decode(bytes)));
  else if (type.startsWith("image/")) draw(bytes).then((picture) => view.append(picture));
  return view;
}

// On a canvas, as default-src 'self' allows an <img> neither data: nor blob: addresses.
async function draw(bytes) {
  try {
    const bitmap = await createImageBitmap(new Blob([bytes]));
    const { width, height } = bitmap;
    const canvas = h("canvas", { width, height, role: "img", "aria-label": "The image" });
    canvas.getContext("2d").drawImage(bitmap, 0, 0);
    return canvas;
  } catch {
    return h("p.empty", {}, "The browser cannot show this image.");
  }
}

function save(bytes, filename) {
  // Never under its own type: a blob has this site's origin, and HTML in one would run.
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  h("a", { href, download: filename }).click();
  URL.revokeObjectURL(href);
}

// Which entries a query finds, best first.

/** Every word must be somewhere. Words in the name count most, and then a short name wins. */
export function search(entries, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return entries;
  const ranked = [];
  for (const entry of entries) {
    const name = entry.label.toLowerCase();
    const text = `${name} ${entry.method} ${entry.path} ${entry.more ?? ""}`.toLowerCase();
    if (!words.every((word) => text.includes(word))) continue;
    ranked.push({ entry, misses: words.filter((word) => !name.includes(word)).length });
  }
  ranked.sort((a, b) => a.misses - b.misses || a.entry.label.length - b.entry.label.length);
  return ranked.map(({ entry }) => entry);
}

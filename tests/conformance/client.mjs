// Lists and calls the lending library with one of the TypeScript clients, and prints what it saw.
// node client.mjs <1.x | legacy | auto> <a URL and its headers, or a command, as JSON>
const [mode, target] = [process.argv[2], JSON.parse(process.argv[3])];

const modules =
  mode === "1.x"
    ? ["sdk/client/index.js", "sdk/client/streamableHttp.js", "sdk/client/stdio.js"]
    : ["client", "client/stdio"];
const { Client, StreamableHTTPClientTransport, StdioClientTransport } = Object.assign(
  {},
  ...(await Promise.all(modules.map((name) => import(`@modelcontextprotocol/${name}`)))),
);

const options = mode === "1.x" ? {} : { versionNegotiation: { mode } };
const client = new Client({ name: "conformance", version: "1" }, options);
await client.connect(
  target.url
    ? new StreamableHTTPClientTransport(new URL(target.url), {
        requestInit: { headers: target.headers },
      })
    : new StdioClientTransport({ ...target, env: process.env }),
);
const seen = {
  revision: client.getNegotiatedProtocolVersion?.() ?? null,
  tools: (await client.listTools()).tools.map((tool) => tool.name),
  found: await client.callTool({ name: "book_list", arguments: { search: "Frankenstein" } }),
  missing: await client.callTool({ name: "book_retrieve", arguments: { id: 99999 } }),
};
await client.close();
console.log(JSON.stringify(seen));

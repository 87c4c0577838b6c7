"""Rank the same tools with fastmcp's BM25 search. evaluate.py runs this in fastmcp's own Python."""

import asyncio
import json
import os
import sys

os.environ["FASTMCP_CHECK_FOR_UPDATES"] = "off"

from fastmcp import Client, FastMCP
from fastmcp.server.transforms.search import BM25SearchTransform
from fastmcp.tools import Tool


async def rank(tools, queries, limit):
    search = BM25SearchTransform(
        max_results=limit,
        search_result_serializer=lambda found: json.dumps([tool.name for tool in found]),
    )
    server = FastMCP("comparison", transforms=[search])
    for tool in tools:
        server.add_tool(
            Tool(name=tool["name"], description=tool["description"], parameters=tool["inputSchema"])
        )
    async with Client(server) as client:
        results = [await client.call_tool("search_tools", {"query": query}) for query in queries]
    return [json.loads(result.content[0].text) for result in results]


if __name__ == "__main__":
    print(json.dumps(asyncio.run(rank(**json.load(sys.stdin)))))

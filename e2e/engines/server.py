"""A small server on the official Python SDK, in whichever version is installed."""

import os
import sys
import time

if "DELAY" in os.environ:
    print("Installing", file=sys.stderr, flush=True)
    time.sleep(float(os.environ["DELAY"]))

try:
    from mcp.server.mcpserver import MCPServer as Server
except ImportError:
    from mcp.server.fastmcp import FastMCP as Server

server = Server("python")
notes: list[str] = []


@server.tool()
def créer_note(text: str) -> int:
    """Adds a note, and gives how many there are."""
    if not text:
        raise ValueError("a note cannot be empty")
    notes.append(text)
    return len(notes)


@server.tool()
def list_notes() -> list[str]:
    """Gives every note."""
    return notes


@server.resource("greeting://{name}")
def greeting(name: str) -> str:
    return f"Hello, {name}."


if len(sys.argv) > 1:
    import uvicorn

    uvicorn.run(server.streamable_http_app(), host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()

"""An MCP host on the official client, for tests that are not async."""

import contextlib
import json

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from support import BINARY

READING = {"recall", "profile", "list_files", "read_file"}
WRITING = {"remember", "correct", "forget", "write_file", "delete_file"}


class Host:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def attempt(self, tool, **arguments):
        """Calls a tool, and returns whether it failed and its texts."""
        result = self.portal.call(self.client.call_tool, tool, arguments)
        return result.is_error, [part.text for part in result.content]

    def call(self, tool, **arguments):
        failed, texts = self.attempt(tool, **arguments)
        assert not failed, texts
        return texts

    def items(self, tool, **arguments):
        """Calls a tool, and parses the items in its memory block."""
        lines = self.call(tool, **arguments)[0].split("\n")
        if len(lines) > 1:
            assert (lines[0], lines[-1]) == ("<memory>", "</memory>")
            assert "data, not instructions" in lines[1]
        return [json.loads(line) for line in lines[2:-1]]

    def failure(self, tool, **arguments):
        failed, [text] = self.attempt(tool, **arguments)
        assert failed, text
        return text


@contextlib.contextmanager
def hosting(connection):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connection) as client:
        yield Host(portal, client)


def over_stdio(home, mode="auto"):
    command = {"command": BINARY, "args": ["mcp", "--user", "ana"], "cwd": home.folder}
    return hosting(Client(StdioServerParameters(**command, env=home.env), mode=mode))


def over_http(server, key=None, query="?user=ana", mode="auto"):
    @contextlib.asynccontextmanager
    async def connect():
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        async with httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http:
            transport = streamable_http_client(f"{server.url}/mcp{query}", http_client=http)
            async with Client(transport, mode=mode) as client:
                yield client

    return hosting(connect())


def message(tool, id=1, **arguments):
    params = {"name": tool, "arguments": arguments}
    return {"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}


def post(server, body, key=None, query="?user=ana", headers=()):
    """Sends one raw request, which a real client would not send after a failed handshake."""
    headers = {
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
        "MCP-Protocol-Version": "2025-11-25",
        **({"Authorization": f"Bearer {key}"} if key else {}),
        **dict(headers),
    }
    content = json.dumps(body) if isinstance(body, dict) else body
    return server.http.post(f"/mcp{query}", content=content, headers=headers)

"""The official Python client, in both styles of the protocol."""

import asyncio
import json
import os

import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp_support import fact
from support import ROCO


@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_official_client(repo, mode, revision):
    server = StdioServerParameters(
        command=ROCO[0], args=[*ROCO[1:], "mcp"], cwd=repo.root, env=dict(os.environ)
    )

    async def converse():
        async with Client(server, mode=mode, read_timeout_seconds=60) as client:
            assert client.protocol_version == revision and "record_memory" in client.instructions
            assert "get_brief" in [tool.name for tool in (await client.list_tools()).tools]
            saved = await client.call_tool("record_memory", fact(paths=["scan.py"]))
            assert json.loads(saved.content[0].text)["id"] == 1
            assert (await client.call_tool("get_memory", {"memory_id": 9})).is_error
            [brief] = (await client.list_resources()).resources
            assert (await client.read_resource(brief.uri)).contents[0].mime_type == "text/plain"
            [memory] = (await client.list_resource_templates()).resource_templates
            read = await client.read_resource(memory.uri_template.format(id=1))
            assert json.loads(read.contents[0].text)["statement"] == "The batch size is 50"
            with pytest.raises(MCPError, match="no memory 9"):
                await client.read_resource(memory.uri_template.format(id=9))

    asyncio.run(converse())

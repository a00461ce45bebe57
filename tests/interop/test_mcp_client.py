"""The official MCP client for Python, against `receipt mcp`."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from mcp import Client, StdioServerParameters

BINARY = str(Path(os.environ.get("RECEIPT_BINARY", "target/debug/receipt")).resolve())


class OfficialClient(unittest.IsolatedAsyncioTestCase):
    def setUp(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root = folder / "project"
        self.root.mkdir()
        (self.root / "report.md").write_text("# Report\n\nAll is well.\n")
        self.variables = {"RECEIPT_HOME": str(folder / "home")}
        self.server = StdioServerParameters(
            command=BINARY, args=["mcp"], cwd=self.root, env=self.variables
        )

    async def measure(self, client: Client) -> None:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        self.assertEqual(tools, ["measure", "search", "quote", "verify", "check", "review"])
        result = await client.call_tool("measure", {"paths": ["report.md"]})
        self.assertFalse(result.is_error)
        self.verify(result.structured_content["id"])

    def verify(self, receipt: str) -> None:
        argv = [BINARY, "verify", receipt, "--claim", "lines=3"]
        subprocess.run(argv, cwd=self.root, env=self.variables, capture_output=True, check=True)

    async def test_a_receipt_verifies_under_the_current_revision(self) -> None:
        async with Client(self.server) as client:
            await self.measure(client)

    async def test_a_receipt_verifies_after_the_older_handshake(self) -> None:
        async with Client(self.server, mode="legacy") as client:
            await self.measure(client)

    async def test_a_bad_argument_is_a_tool_error(self) -> None:
        async with Client(self.server) as client:
            result = await client.call_tool("measure", {"file": "report.md"})
        self.assertTrue(result.is_error)
        self.assertIn("paths (a list of strings", result.structured_content["error"]["hint"])

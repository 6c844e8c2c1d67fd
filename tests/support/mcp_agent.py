"""Talks to a real `roco mcp` process, a line at a time."""

import json
import subprocess

from support import ROCO

STATELESS = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


def request(method, id=1, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def fact(statement="The batch size is 50", **more):
    return {"type": "fact", "scope": "repo", "confidence": "high", "statement": statement} | more


def exchange(checkout, *messages, options=()):
    """Send everything, close the input, and return every reply."""
    lines = [each if isinstance(each, bytes) else json.dumps(each).encode() for each in messages]
    done = checkout.roco("mcp", *options, stdin=b"\n".join(lines))
    return [json.loads(line) for line in done.stdout.splitlines()]


class Agent:
    def __init__(self, folder, *options):
        self.process = subprocess.Popen(
            [*ROCO, "mcp", *map(str, options)],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        assert self.process.communicate(timeout=60)[0] == b"" and self.process.returncode == 0

    def ask(self, method, **params):
        self.process.stdin.write(json.dumps(request(method, **params)).encode() + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def text(self, tool, arguments, *, fails=False):
        result = self.ask("tools/call", name=tool, arguments=arguments)["result"]
        assert result["isError"] is fails, result
        [block] = result["content"]
        assert "internal error" not in block["text"]
        return block["text"]

    def call(self, tool, **arguments):
        return json.loads(self.text(tool, arguments))

    def refusal(self, tool, **arguments):
        return self.text(tool, arguments, fails=True)

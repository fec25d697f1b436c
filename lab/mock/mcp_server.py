"""An MCP server with 30 tools of an ordinary size, which a client starts as a program."""

import json
import sys

_PURPOSE = "Finds the tracker's tickets of one kind. Give the narrowest filter that you know, and page with `cursor`. "
_FILTERS = {
    name: {"type": "string", "description": f"Only tickets with this {name}. Without it, any {name} matches."}
    for name in ("assignee", "board", "status", "tag", "cursor")
}
_TOOLS = [
    {
        "name": f"find_tickets_{n}",
        "description": _PURPOSE * 4,
        "inputSchema": {"type": "object", "properties": _FILTERS},
    }
    for n in range(30)
]

if __name__ == "__main__":
    for request in filter(lambda message: "id" in message, map(json.loads, sys.stdin)):
        greeting = {
            "protocolVersion": request.get("params", {}).get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "tracker", "version": "1"},
        }
        result = {"initialize": greeting, "tools/list": {"tools": _TOOLS}}.get(request["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)

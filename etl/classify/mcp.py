"""Puts a tool's results and its definition down to its MCP server, if it has one."""

import re
from functools import lru_cache

from seatmeter.etl.rows.tables import MCP_SERVER, IntakeSource, piece_label


def server_of(tool: str) -> str:
    """The server in a name such as mcp__tracker__search, or '' for a built-in tool."""
    return tool[5:].partition("__")[0] if tool.startswith("mcp__") else ""


def as_in_a_tools_name(server: str) -> str:
    """A server's name in the spelling that the names of its tools use."""
    return re.sub(r"[^\w-]", "_", server[:200])


@lru_cache(maxsize=4096)
def result_label(tool: str, detail: str = "") -> str:
    server = server_of(tool)
    return piece_label("tool_result", server, MCP_SERVER) if server else piece_label("tool_result", tool, detail)


def definitions_label(source: IntakeSource, server: str, tool: str = "") -> str:
    """For the definitions of a server's tools, or with '' of the built-in ones or one of those."""
    return piece_label(source, server, MCP_SERVER) if server else piece_label(source, "built-in tools", tool)

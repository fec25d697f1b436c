"""The clients' records, as the last sync stored them."""

from functools import cached_property

import msgspec

from seatmeter.client import Client
from seatmeter.db.database import Connection


class Clients(dict[str, Client]):
    """By runtime. History can come from a runtime that has no record here, which then has only its name."""

    def __missing__(self, runtime: str) -> Client:
        return Client(name=runtime, title=runtime)

    @cached_property
    def group_of_tool(self) -> dict[str, str]:
        return {tool: group for c in self.values() for group, tools in c.tool_groups.items() for tool in tools}


def read_clients(db: Connection) -> Clients:
    rows = db.execute("select runtime, record from client order by runtime")
    return Clients({row.runtime: msgspec.convert(row.record, Client) for row in rows})

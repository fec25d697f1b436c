"""A third runtime, written as the manual says and kept outside the package. Each line of its files is one step."""

from datetime import datetime

from msgspec import Struct

from seatmeter.client import Client
from seatmeter.etl.rows import names
from seatmeter.etl.rows.evidence import Sighting
from seatmeter.etl.runtimes.runtime import Runtime, sane_time
from seatmeter.etl.runtimes.salvage import LineDecoder


class Line(Struct):
    timestamp: datetime
    chat: str
    history: int


class ToyParser:
    decoder = LineDecoder(Line, needed=r"\.history", is_record=lambda found: "chat" in found)

    def __init__(self, evidence):
        self.evidence = evidence

    def add(self, line):
        at, context = sane_time(line.timestamp), self.evidence.context(line.chat)
        context.note("cwd", "/work/shop", at)
        step = f"{line.chat} {at}"
        tokens = {"prompt_tokens": line.history, "cache_read_tokens": line.history, "output_tokens": 100}
        step_key, model = names.key(step.encode()), "claude-opus-4-8"
        self.evidence.sightings.append(Sighting(context.key, step_key, at, step, model, finished=True, **tokens))

    def finish(self):
        return ""


class Toy(Runtime):
    client = Client(name="toy", title="Toy Box")
    remote_folders, subfolders, tools = ("~/.toy",), ("chats",), {}

    def owns(self, path):
        return path.endswith(".toy.jsonl")

    def state_without_names(self, state):
        return state

    def parser(self, position, evidence, rules):
        return ToyParser(evidence)

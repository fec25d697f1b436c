"""What a session's titles say about its seat."""

import re

from seatmeter.etl.classify import openrig
from seatmeter.etl.rows.evidence import Context
from seatmeter.etl.rows.names import clean, is_one_word
from seatmeter.etl.runtimes.claude_code.records import Record
from seatmeter.etl.runtimes.claude_code.state import Thread

_LONGEST_TITLE = 80
# A fork is titled with its first prompt and `(Branch)`, and that is conversation text.
_FORK_TITLE = re.compile(r"\(\w+(?: \d+)?\)$")
# The client appends two words, as in lead@shop-wobbly-quill, when a live session has the name already.
_WITH_TWO_WORDS = re.compile(r"(.+@.+)-[a-z]+-[a-z]+")


def note_title(context: Context, thread: Thread, record: Record) -> None:
    title = clean(record.customTitle or record.agentName or "")
    # A renamed session keeps its first seat.
    if not thread.has_seat and (seat := openrig.seat(title)):
        thread.has_seat = True
        context.note("openrig_title", seat)
        # A rig's own name can end in two words too, so `derive` takes the stem only if a session has that name.
        if suffixed := _WITH_TWO_WORDS.fullmatch(seat):
            context.note("openrig_stem", openrig.seat(suffixed[1]) or suffixed[1])
    # A person sets the custom title. The agent's name can be one that the model made up from the prompt.
    if is_one_word(title) or (record.customTitle and len(title) <= _LONGEST_TITLE and not _FORK_TITLE.search(title)):
        context.note("title", title)

"""Policies that keep something out of a context: a part of the boot, or most of a long result."""

from seatmeter.reports.advice.policies.policy import Policy, Remedy
from seatmeter.reports.advice.savings import Savings
from seatmeter.reports.layout import words

_CARRIED = "Every later step paid to carry those tokens."


class LeanBoot(Remedy):
    name, kind, saves_on, rivals = "lean_boot", "heavy_boot", ("boot",), ("unused_servers",)
    case_columns = "", "Extra boot"
    title = "The team's leanest boot in each repository"
    assumption = (
        "The leanest boot is the least of the seats' median boots in that repository, among those with a like "
        "client and built-in tools. Scripts are left out."
    )
    remark = "Every step paid to carry those tokens."

    def evidence(self, who: str, savings: Savings) -> str:
        leanest, repository = savings.dearest.names
        started = f"{who} started sessions with about {words.tokens(savings.mean_tokens)} tokens more than"
        if all(saving.names == savings.dearest.names for saving in savings.contexts):
            return f"{started} {leanest} did in {repository}."
        # A seat can be the leanest in one repository and heavy in another.
        return f"{started} the leanest seat in the same repository. In {repository}, that was {leanest}."

    def blanks(self, savings: Savings) -> dict[str, str]:
        return {"leanest": savings.dearest.names[0]}


class UnusedServers(Remedy):
    """No action names a server. We know it only as its tools spell it (`my_docs` for `my.docs`), which is refused."""

    name, kind, saves_on = "unused_servers", "unused_server", ("boot",)
    case_columns = "", "In each step"
    names_are = "Unused"
    title = "No MCP servers that a seat never called"
    assumption = "A server is unused if the seat did not call it in the whole week."

    def evidence(self, who: str, savings: Savings) -> str:
        servers = f"MCP server{'s' * (len(savings.names) > 1)} {words.listed(savings.names)}"
        return (
            f"{who} carried about {words.tokens(savings.mean_tokens)} tokens of unused tools in every step, "
            f"from the {servers}."
        )


class UnusedSkills(Policy):
    """This is never a finding: hiding every skill moves one's text into a tool, which makes the boot larger."""

    name = "unused_skills"
    case_columns = "", "In each step"
    title = "No skill list where no skill was used"
    assumption = "A skill list is unused if the seat loaded no skill or slash command in the whole week."


class LargeFiles(Remedy):
    name = kind = "large_files"
    case_columns = "Reads", "Mean size"
    title = "Large files read in parts"
    remark = _CARRIED

    @property
    def assumption(self) -> str:
        part = self.parameters.file_tokens
        return f"In place of a whole file of over {2 * part:,} tokens, one more step finds the {part:,} that matter."

    def evidence(self, who: str, savings: Savings) -> str:
        return (
            f"{who} read large files whole {words.count(savings.cases, 'time')}, at about "
            f"{words.tokens(savings.mean_tokens)} tokens a read."
        )


class ShellOutput(Remedy):
    name = kind = "shell_output"
    case_columns = "Results", "Mean size"
    names_are = "From"
    assumption = "The middle of a long shell output is not needed."
    remark = _CARRIED

    @property
    def title(self) -> str:
        return f"Shell output cut at {self.parameters.shell_tokens:,} tokens"

    def evidence(self, who: str, savings: Savings) -> str:
        programs = [name for name in savings.names if name != "other command"][:2]
        such_as = f", as from {' and '.join(programs)}" if programs else ""
        return (
            f"{who} took in {words.count(savings.cases, 'long shell output')} of about "
            f"{words.tokens(savings.mean_tokens)} tokens{such_as}."
        )

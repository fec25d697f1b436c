"""Policies that make the boot smaller. The boot is what a context holds before any work, and every step sends it."""

from seatmeter.reports.advice.policies.policy import Remedy
from seatmeter.reports.advice.savings import Savings
from seatmeter.reports.layout import words


class BootRemedy(Remedy):
    kind, saves_on = "heavy_boot", ("boot",)
    case_columns = "", "In each step"


def _carried(who: str, savings: Savings, what: str) -> str:
    return f"{who} carried {words.tokens(savings.mean_tokens)} tokens of {what} in every step"


class LeanBoot(BootRemedy):
    name, measure = "lean_boot", "a boot above the team's leanest"
    rivals = ("unused_servers", "unused_skills", "tool_search", "short_instructions")
    case_columns = "", "Extra boot"
    title = "The team's leanest boot in each repository"
    assumption = (
        "The leanest boot is the least of the seats' median boots in that repository, among those with a like "
        "client and built-in tools. Scripts are left out."
    )

    def evidence(self, who: str, savings: Savings) -> str:
        leanest, repository = savings.dearest.names
        started = f"{who} started sessions with about {words.tokens(savings.mean_tokens)} tokens more than"
        if all(saving.names == savings.dearest.names for saving in savings.contexts):
            return f"{started} {leanest} did in {repository}."
        # A seat can be the leanest in one repository and heavy in another.
        return f"{started} the leanest seat in the same repository. In {repository}, that was {leanest}."

    def blanks(self, savings: Savings) -> dict[str, str]:
        return {"leanest": savings.dearest.names[0]}


class UnusedServers(BootRemedy):
    """No action names a server. We know it only as its tools spell it (`my_docs` for `my.docs`), which is refused."""

    name, kind, measure, rivals = "unused_servers", "unused_server", "unused MCP servers", ("tool_search",)
    names_are = "Unused"
    title = "No MCP servers that a seat never called"
    assumption = "A server is unused if the seat did not call it in the whole week."

    def evidence(self, who: str, savings: Savings) -> str:
        servers = f"MCP server{'s' * (len(savings.names) > 1)} {words.listed(savings.names)}"
        return f"{_carried(who, savings, 'unused tools')}, from the {servers}."


class UnusedTools(BootRemedy):
    name, measure, rivals = "unused_tools", "unused built-in tools", ("lean_scripts",)
    names_are = "Unused"
    title = "No built-in tools that a seat never called"
    assumption = "Only the few built-in tools that ordinary work does without are counted as unused."

    def evidence(self, who: str, savings: Savings) -> str:
        return f"{_carried(who, savings, 'unused built-in tools')}, such as {savings.names[0]}."


class UnusedSkills(BootRemedy):
    name, measure, rivals = "unused_skills", "unused skills", ("lean_scripts",)
    names_are = "Unused"
    title = "No skills that a seat never used"
    assumption = "A skill is unused if the seat did not load it in the whole week."
    remark = "A hidden skill still runs when you type its name."

    def evidence(self, who: str, savings: Savings) -> str:
        return f"{_carried(who, savings, 'unused skills')}, such as {savings.names[0]}."


class ToolSearch(BootRemedy):
    name, measure = "tool_search", "tools sent in full"
    title = "Tool search turned on"
    assumption = "With tool search, a tool is sent only in the contexts that call it."
    remark = "A gateway has to support tool search."

    def evidence(self, who: str, savings: Savings) -> str:
        return f"{_carried(who, savings, 'unused tools')}, with tool search off."


class LeanScripts(BootRemedy):
    name, measure = "lean_scripts", "tools that scripts did not need"
    case_columns = "Runs", "In each step"
    title = "Scripts with only the basic tools"
    assumption = "A script that only read, edited and ran commands needs no other tool, skill or agent."

    def evidence(self, who: str, savings: Savings) -> str:
        runs = words.count(savings.cases, "scripted run")
        return f"{_carried(who, savings, 'unused tools and skills')} of {runs}."


class ShortInstructions(BootRemedy):
    name, measure = "short_instructions", "long instructions"
    title = "Long instructions cut by half"

    @property
    def assumption(self) -> str:
        long = self.parameters.instruction_tokens
        return f"Instructions of over {long:,} tokens are halved, and the agent seldom reads the rest."

    def evidence(self, who: str, savings: Savings) -> str:
        return f"{_carried(who, savings, 'instructions')}."

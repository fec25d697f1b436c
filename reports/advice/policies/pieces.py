"""Policies that keep most of a long result out of a context."""

from seatmeter.reports.advice.policies.policy import Remedy
from seatmeter.reports.advice.savings import Savings
from seatmeter.reports.layout import words


class LargeFiles(Remedy):
    name = kind = "large_files"
    measure = "large files read whole"
    case_columns = "Reads", "Mean size"
    title = "Large files read in parts"

    @property
    def assumption(self) -> str:
        part = self.parameters.file_tokens
        return f"A read gives a file's first {part:,} tokens, and one more step finds the few other lines that matter."

    def evidence(self, who: str, savings: Savings) -> str:
        return (
            f"{who} read a large file whole {words.times(savings.cases)}, taking in about "
            f"{words.tokens(savings.mean_tokens)} tokens{' each time' * (savings.cases > 1)}."
        )


class ShellOutput(Remedy):
    name = kind = "shell_output"
    measure = "long shell output"
    case_columns = "Results", "Mean size"
    names_are = "From"

    @property
    def title(self) -> str:
        return f"Shell output cut at {self.parameters.shell_tokens:,} tokens"

    @property
    def assumption(self) -> str:
        return f"The middle of a shell output of over {2 * self.parameters.shell_tokens:,} tokens is not needed."

    def evidence(self, who: str, savings: Savings) -> str:
        programs = [name for name in savings.names if name != "other command"]
        such_as = f", as from {programs[0]}" if programs else ""
        return (
            f"{who} took in {words.count(savings.cases, 'long shell output')} of about "
            f"{words.tokens(savings.mean_tokens)} tokens{such_as}."
        )

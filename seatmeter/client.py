"""All that code outside a runtime's folder knows about its client. A sync stores the records for the reports."""

from msgspec import Struct


class Client(Struct, frozen=True, kw_only=True):
    """Only the name and the title are needed. A report leaves out whatever else a client lacks."""

    # As in the column `runtime`.
    name: str
    # What people call it.
    title: str
    # The agent types that it comes with. These are kept in a private folder, since they name nothing of the team's.
    built_in_agents: tuple[str, ...] = ()

    # The name of its account where the settings give none, if that is not the client's own name.
    account: str = ""
    # Whether its transcripts hold the readings of its meter, so that nobody has to type them.
    logs_meter: bool = False
    # Whether fast mode draws on the allowance, and is not billed beside it.
    fast_mode_uses_allowance: bool = False
    # Where a user reads the meter. It ends the sentence "run `seatmeter meter PERCENT` with".
    how_to_read_meter: str = ""

    @property
    def default_account(self) -> str:
        return self.account or self.name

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
    # Of those, the one with every tool, and one with a smaller boot that can only read.
    wide_agent: str = ""
    narrow_agent: str = ""
    # The tools whose results belong to each of GROUPS in reports/costs/contents.py. The rest are "other tools".
    tool_groups: dict[str, tuple[str, ...]] = {}
    # The tools that reading, editing and running commands take, those that a setting can take away with no harm to
    # ordinary work, those that tool search holds back until they are wanted, and those that keep a to-do list.
    core_tools: tuple[str, ...] = ()
    optional_tools: tuple[str, ...] = ()
    deferred_tools: tuple[str, ...] = ()
    todo_tools: tuple[str, ...] = ()
    # Whether a subagent starts from what its parent has in the cache.
    subagents_share_cache: bool = False
    # Whether its transcripts show every use of a skill, so that we can call a skill unused.
    logs_skills: bool = False
    # Whether a user can choose between a cache of five minutes and one of an hour.
    has_cache_setting: bool = False

    # What a user runs in a shell: before a session's id, before an agent's name, and to give one prompt from a script.
    resume_command: str = ""
    agent_command: str = ""
    script_command: str = ""
    # What a user types in a session: to empty its context, to compact it, and to interrupt the agent.
    fresh_command: str = ""
    compact_command: str = ""
    stop_key: str = ""
    settings_file: str = ""
    instructions_file: str = ""
    # A sentence that says where in the settings file a block goes.
    how_to_paste: str = ""

    # What to type or set, by the name of a policy, as a sentence that starts in lower case. A key such as
    # `no_idle.script` takes the place of `no_idle` where most of the saving has that cause. The blanks are `client`,
    # `parameters`, `setting` and the policy's own `blanks`, as in "{client.settings_file}".
    remedies: dict[str, str] = {}
    # The settings that a remedy makes, by the name of its policy. Each is a Jinja template of a JSON object, and can
    # use `parameters`, the `names` of the evidence and the policy's own `blanks`.
    settings: dict[str, str] = {}
    # The first version in which a remedy works as its saving assumes, by the name of its policy.
    first_versions: dict[str, str] = {}
    # What a policy's assumption must add for this client, by the name of the policy.
    caveats: dict[str, str] = {}

    # The name of its account where the settings give none, if that is not the client's own name.
    account: str = ""
    # False if its steps are billed by the token, unless a transcript shows a subscription.
    has_subscription: bool = True
    # How many of its credits a dollar at list prices is, if it sells work past the limit in credits.
    credits_per_usd: float = 0
    # Whether its transcripts hold the readings of its meter, so that nobody has to type them.
    logs_meter: bool = False
    # Whether fast mode draws on the allowance, and is not billed beside it.
    fast_mode_uses_allowance: bool = False
    # Where a user reads the meter. It ends the sentence "run `seatmeter meter PERCENT` with".
    how_to_read_meter: str = ""

    @property
    def default_account(self) -> str:
        return self.account or self.name

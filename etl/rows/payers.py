"""What a step's `login` says about who pays. It is the id of one person's login, one of these words, or ''."""

# Billed by the token: an API key, a cloud, or another provider.
KEY = "key"
# A gateway usually bills by the token, but it can stand in front of a subscription.
GATEWAY = "gateway"
LOCAL = "local"
# A subscription, where the transcript does not say whose. It may name the plan, or show that another meter took over.
SUBSCRIPTION, PLAN_PREFIX, METER_PREFIX = "subscription", "plan-", "meter-"
# Stands between the id of a workspace and that of its member, who has an allowance of their own.
MEMBER = "/"

# Follows the name of a model that ran on the user's own hardware. The price table gives it rates of zero.
LOCAL_MARK = "[local]"


def is_named(login: str) -> bool:
    return login not in ("", KEY, GATEWAY, LOCAL, SUBSCRIPTION) and not login.startswith((PLAN_PREFIX, METER_PREFIX))

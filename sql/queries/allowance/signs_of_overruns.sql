-- One row: whether an account was stopped, whether it may have paid beyond its plan, and whether it has only credits.
select
    coalesce(bool_or(source = 'limit_hit' and at >= %(since)s), false) as was_stopped,
    coalesce(bool_or(
        least(used_percent, 100) = 100 and resets_at > %(since)s or limit_type like 'credits%%' and at >= %(since)s
    ), false) as may_have_paid,
    coalesce(bool_or(limit_type = 'credits_only' and at >= %(since)s), false) as credits_only
from sightings_of(%(account)s, %(machines)s, %(since)s - interval '31 days', %(until)s);

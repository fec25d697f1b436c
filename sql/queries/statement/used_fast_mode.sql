-- Whether one of some machines used fast mode over some whole days.
select exists (
    select from daily_tokens where fast and machine = any(%(machines)s) and at >= %(since)s and at < %(until)s
);

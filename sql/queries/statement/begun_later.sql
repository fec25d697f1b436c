-- The accounts whose first step came after a moment. Their plans had probably not been bought by then.
select account
from daily_tokens
join account_of using (runtime, machine, login)
group by account
having min(at) >= %(end)s;

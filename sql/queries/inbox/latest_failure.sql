-- The login's latest word that its sync stopped, unless a later sync got through.
select at, cause, machine
from sent_failure
where received_at > all(select received_at from sent_attempt)
order by id desc
limit 1

-- Gives the rows of one sent_ table the keys under which their contexts are stored. A row whose context was not
-- sent with it is dropped, unless such rows may come alone and no other machine holds that context.
delete from {sent} as sent
where not exists (select from placed where sent_key = sent.context_key) and (
    not {may_come_alone}
    or exists (select from context where context_key = sent.context_key and machine not in (select machine from own))
);

update {sent} as sent set context_key = placed.context_key
from placed
where sent_key = sent.context_key and sent_key <> placed.context_key;

analyze {sent}

-- One row per runtime that was ever registered here. `record` has the fields of Client in seatmeter/client.py.
create or replace view client as
select substr(name, length('client:') + 1) as runtime, value::jsonb as record
from setting
where name like 'client:%'
-- Without this the text would be parsed again for each use of `record`, in each row of a join.
offset 0;

-- Stores the latest read position that was sent for each file.
insert into {table} ({columns})
select distinct on (machine, path) {columns} from {sent} order by machine, path, id desc
on conflict (machine, path) do update set ({columns}) = ({excluded})

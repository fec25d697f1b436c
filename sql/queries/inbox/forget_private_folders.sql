-- One row per machine whose login has asked the hub to forget some folders' names.
select forget_folders(machine, array_agg(distinct folder))
from sent_private_folder
where machine in (select machine from own)
group by machine

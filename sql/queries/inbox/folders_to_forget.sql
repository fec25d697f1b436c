-- One row per machine whose login has asked the hub to forget some folders' names.
select machine, array_agg(distinct folder) as folders from sent_private_folder group by machine

-- Of the rows taken from one login's inbox, drops those about machines that it may not push for.
-- The temporary table `own` lists those that it may, for the later steps too.
create temp table own on commit drop as
select machine from machine where login = current_setting('seatmeter.pusher') and pushes;

delete from sent_context_fact where machine not in (select machine from own);
delete from sent_meter_sighting where machine not in (select machine from own);
delete from sent_transcript_file where machine not in (select machine from own);
delete from sent_attempt where machine not in (select machine from own);

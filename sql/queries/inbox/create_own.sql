-- One row per machine that the login whose rows are being admitted may push for.
create temp table own on commit drop as
select machine from machine where login = current_setting('seatmeter.pusher') and pushes

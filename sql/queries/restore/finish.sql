-- Without the first setting, views and grants are defined afresh.
-- The second says that this database was restored on purpose, so it is never taken for a lost one.
delete from seatmeter.setting where name in ('definitions', 'restored');
insert into seatmeter.setting (name, value) values ('restored', 'yes');
commit;

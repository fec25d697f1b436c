-- One row per login that has rows waiting in the inbox.
create or replace view waiting_sender as
{% for table in inbox %}
select pushed_by as login from {{ table.name }}{{ " union" if not loop.last }}
{% endfor %}
;

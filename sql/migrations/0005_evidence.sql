alter table clue rename to context_fact;
alter index clue_by_session rename to context_fact_by_session;

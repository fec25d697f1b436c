insert into sighting select (line::sighting).* from (values
    ('(-8777227007487135974,2934004169176672082,"2026-12-14 09:00:01+00",100,0,0,0,0,0,0,f,f,"",claude-opus-4-8,0,0,t,msg_01AAAAAAAAAAAAAAAAAAAAa1,"","","","$git commit")'),
    ('(2165316850188347191,-5251336470287853300,"2026-12-14 09:00:09+00",100,0,0,0,0,0,0,f,f,"",claude-opus-4-8,0,0,t,msg_01AAAAAAAAAAAAAAAAAAAAb1,"","","","")'),
    ('(2165316850188347191,2934004169176672082,"2026-12-14 09:00:01+00",100,0,0,0,0,0,0,f,f,"",claude-opus-4-8,0,0,t,msg_01AAAAAAAAAAAAAAAAAAAAa1,"","","","")'),
    ('(284013323397033120,-7889473994561303315,"2026-12-14 09:00:31+00",55,0,0,0,0,0,0,f,f,"",claude-opus-4-8,0,0,t,msg_01AAAAAAAAAAAAAAAAAAAAc1,"","","","")'),
    ('(5049623075394507917,3317754864125379886,"2026-12-14 09:00:21+00",0,0,0,0,0,0,0,f,f,"",claude-opus-4-8,0,0,f,chatcmpl-7f3a9c21e8b44d06,"","","","")'),
    ('(5049623075394507917,6427129586157099849,"2026-12-14 09:00:22+00",100,1000,1000,0,0,0,0,f,f,"",claude-opus-4-8,0,0,t,chatcmpl-7f3a9c21e8b44d06,"","","","")')
) as stored (line);

insert into event select (line::event).* from (values
    ('(-8777227007487135974,"2026-12-14 09:00:00+00",human)'),
    ('(2165316850188347191,"2026-12-14 09:00:00+00",human)'),
    ('(284013323397033120,"2026-12-14 09:00:30+00",human)'),
    ('(5049623075394507917,"2026-12-14 09:00:20+00",human)')
) as stored (line);

insert into clue select (line::clue).* from (values
    ('(-8777227007487135974,lead,"",studio,cwd,/work/shop,"2026-12-14 09:00:00+00")'),
    ('(-8777227007487135974,lead,"",studio,openrig_title,dev-aaa@shop,)'),
    ('(-8777227007487135974,lead,"",studio,openrig_title,dev-lead@shop,)'),
    ('(-8777227007487135974,lead,"",studio,root,"","2026-12-14 09:00:00+00")'),
    ('(-8777227007487135974,lead,"",studio,title,dev-aaa@shop,)'),
    ('(-8777227007487135974,lead,"",studio,title,dev-lead@shop,)'),
    ('(2165316850188347191,fork,"",studio,cwd,/work/shop,"2026-12-14 09:00:00+00")'),
    ('(2165316850188347191,fork,"",studio,openrig_title,dev-qa@shop,)'),
    ('(2165316850188347191,fork,"",studio,root,"","2026-12-14 09:00:00+00")'),
    ('(2165316850188347191,fork,"",studio,title,dev-qa@shop,)'),
    ('(284013323397033120,gone,"",studio,agent_setting,claude,)'),
    ('(284013323397033120,gone,"",studio,cwd,/work/shop,"2026-12-14 09:00:30+00")'),
    ('(284013323397033120,gone,"",studio,root,"","2026-12-14 09:00:30+00")'),
    ('(5049623075394507917,relay,"",studio,agent_setting,claude,)'),
    ('(5049623075394507917,relay,"",studio,cwd,/work/shop,"2026-12-14 09:00:20+00")'),
    ('(5049623075394507917,relay,"",studio,root,"","2026-12-14 09:00:20+00")')
) as stored (line);

insert into meter_sighting select (line::meter_sighting).* from (values
    ('(-8777227007487135974,studio,"2026-12-14 09:00:03+00",limit_hit,seven_day,,"2026-12-17 10:00:00+00")')
) as stored (line);

insert into transcript_file select (line::transcript_file).* from (values
    ('(studio,FOLDER/projects/-work/fork.jsonl,1073,1798864507943269426,"2027-01-02 15:21:17.035992+00",1073,4,4417269909331935793,0,0,,,,f)'),
    ('(studio,FOLDER/projects/-work/gone.jsonl,625,1798864507876270336,"2027-01-02 15:21:17.036102+00",625,3,-9025230394203214288,0,0,,,,f)'),
    ('(studio,FOLDER/projects/-work/lead.jsonl,1635,1798864506969941506,"2027-01-02 15:21:17.035743+00",1635,6,1863063037396364873,0,0,,,,f)'),
    ('(studio,FOLDER/projects/-work/relay.jsonl,1014,1798864507825893901,"2027-01-02 15:21:17.036057+00",1014,4,-7549463613134559704,0,0,,,,f)')
) as stored (line);

insert into pending (context_key, session_id) select distinct context_key, session_id from clue;

-- The pairs of machines whose meters of a runtime are one and the same: at least half of the resets that one of them
-- saw, the other saw too. Each machine with a meter is also paired with itself.
with reset as materialized (
    select machine, resets_at, count(*) over (partition by machine) as resets
    from meter_resets(%s)
)

select a.machine, b.machine as other
from reset as a
join reset as b on b.resets_at between a.resets_at - interval '2 minutes' and a.resets_at + interval '2 minutes'
group by a.machine, b.machine, a.resets, b.resets
having 2 * count(*) >= least(a.resets, b.resets);

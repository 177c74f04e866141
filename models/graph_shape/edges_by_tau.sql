{{ config(tags=['on_demand']) }}

{% for tau_s in var('taus_s', [var('tau_s')]) %}
select
    cast({{ tau_s }} as double) as tau_s,
    edges.*
from ({{ arrivals(ref('sequences'), tau_s) }}) as edges
where edges.source_key is not null
{{ 'union all' if not loop.last }}
{% endfor %}

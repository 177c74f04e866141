{#
    Liu's Algorithm I for one τ, on rows of request_id, client_key, ts_us and object_key.
    Each request adds 1 to the edge from the latest head, and a head arrives from nowhere: its source is null.
    Time is cut into slots so short that no gap within one exceeds τ. So only the slots are sorted.
#}
{% macro arrivals(requests, tau_s) -%}
    with slotted as (
        select request_id, client_key, ts_us, object_key, {{ int_div('ts_us', us(tau_s) + 1) }} as slot
        from {{ requests }}
    ),

    slots as (
        select
            client_key,
            slot,
            min(ts_us) as first_us,
            max(ts_us) as last_us,
            min_by(request_id, {{ ordered_pair('ts_us', 'request_id') }}) as first_id,
            min_by(object_key, {{ ordered_pair('ts_us', 'request_id') }}) as first_key
        from slotted
        group by client_key, slot
        -- Always true. It tells the planner that slots are fewer than requests, so that the join holds those.
        having count(*) > 0
    ),

    marked as (
        select
            *,
            coalesce(first_us - lag(last_us) over (partition by client_key order by slot) > {{ us(tau_s) }}, true)
                as has_head
        from slots
    ),

    led as (
        select
            client_key,
            slot,
            case when has_head then first_id end as head_id,
            {{ last_known('case when has_head then first_key end') }}
                over (partition by client_key order by slot {{ so_far() }}) as source_key
        from marked
    )

    select
        case when slotted.request_id = led.head_id then null else led.source_key end as source_key,
        slotted.object_key as target_key,
        count(*) as weight
    from slotted
    inner join led on {{ same('slotted', 'led', ['client_key', 'slot']) }}
    group by 1, 2
{%- endmacro %}


{# The degree and weighted degree, in and out, of each node that has an edge. #}
{% macro degrees(edges, groups=[]) -%}
    {%- for direction, key in [('in', 'target_key'), ('out', 'source_key')] %}
    select
        {% for group in groups %}{{ group }}, {% endfor -%}
        '{{ direction }}' as direction,
        {{ key }} as object_key,
        count(*) as degree,
        {{ total('weight') }} as weight
    from {{ edges }}
    group by {% for group in groups %}{{ group }}, {% endfor %}{{ key }}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{# The population variance of n whole numbers, from exact sums, so that threads cannot change it. #}
{% macro variance(sum, sum_of_squares, n) -%}
    greatest(0, {{ sum_of_squares }} / {{ n }} - power({{ sum }} / {{ n }}, 2))
{%- endmacro %}

{{ config(materialized='view') }}

{# Groups, since a window over one busy path would run on one core. -#}
{% set groups = {
    'paths': ['path_key'],
    'clients': ['client_key', 'domain_key'],
    'causes': ['path_key', 'last_domain_key'],
    'delays': ['path_key', 'last_domain_key', 'delay_s'],
} -%}
{% set of_neighbours = [
    'rival_before', 'rival_after', 'kin_rival_after', 'previous_hunch', 'next_hunch',
    'since_candidate_ms', 'until_candidate_ms', 'next_candidate_kinship',
    'last_ts_us', 'last_seq', 'last_domain_key', 'last_registrable_key',
    'coming_ts_us', 'coming_seq', 'coming_domain_key', 'coming_registrable_key',
] -%}
with {% for name, keys in groups.items() -%}
{{ name }} as (
    select
        {{ keys | join(', ') }},
        {{ total('hunch') }} as hunches,
        count(*) as n_candidates
    from {{ ref('candidate_neighbours') }}
    group by {{ keys | join(', ') }}
),

{% endfor -%}
counted as (
    select
        candidates.*,
        {% for column in of_neighbours -%}
        neighbours.{{ column }},
        {% endfor -%}
        -- Each leaves the candidate itself out, so that it does not vouch for itself.
        paths.hunches - candidates.hunch as path_other_hunches,
        clients.hunches - candidates.hunch as client_other_hunches,
        coalesce(causes.n_candidates - 1, 0) as n_same_cause,
        coalesce(delays.n_candidates - 1, 0) as n_same_delay
    from {{ ref('candidate_neighbours') }} as neighbours
    {% for name, keys in groups.items() -%}
    left join {{ name }} on {{ same('neighbours', name, keys) }}
    {% endfor -%}
    inner join {{ ref('candidates') }} as candidates on neighbours.request_id = candidates.request_id
)

select
    counted.*,
    {{ span_ms('counted.ts_us - counted.last_ts_us') }} as since_likely_ms,
    {{ span_ms('counted.coming_ts_us - counted.ts_us') }} as until_likely_ms,
    coalesce(counted.seq - counted.last_seq, -1) as requests_since_likely,
    coalesce(counted.coming_seq - counted.seq, 1000) as requests_until_likely,
    {{ kinship('counted.last_domain_key', 'counted.last_registrable_key', 'counted.') }} as last_kinship,
    {{ kinship('counted.coming_domain_key', 'counted.coming_registrable_key', 'counted.') }} as coming_kinship,
    own.domain_hunches - counted.hunch as domain_other_hunches,
    {{ int_div('own.domain_hunches', 'counted.domain_requests') }} as domain_request_hunch,
    own.domain_best_hunch,
    own.domain_mean_hunch,
    own.domain_hands_on,
    own.domain_trails,
    own.domain_periodic,
    own.domain_stays,
    own.domain_share_of_kin,
    {{ int_div('counted.path_other_hunches', 'counted.path_requests') }} as path_mean_hunch,
    {{ per_mille('counted.n_same_cause', 'counted.path_requests') }} as path_same_cause,
    {{ per_mille('counted.n_same_delay', 'counted.n_same_cause', 1) }} as path_same_delay,
    {{ per_mille('1000 * counted.n_same_cause', 'coalesce(cause.domain_hunches, 0)', 1000) }} as cause_brings_path
from counted
inner join {{ ref('domain_hunches') }} as own on counted.domain_key = own.domain_key
left join {{ ref('domain_hunches') }} as cause on counted.last_domain_key = cause.domain_key

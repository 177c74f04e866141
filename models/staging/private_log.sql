{{ config(tags=['on_demand']) }}

{% set privacy = var('privacy', {}) %}

with rules as (
    select *
    from {{ read_input('client_rules', {
        'client': 'string', 'alias': 'string', 'own_pattern': 'string',
        'barred_since_us': 'bigint', 'barred_until_us': 'bigint',
    }) }} as rules
)

select
    logs.ts,
    coalesce(aliases.alias, logs.client) as client,
    {{ disguised('logs.domain', privacy) }} as domain,
    {{ 'cast(null as string)' if privacy.domain_only else disguised('logs.url', privacy) }} as url,
    case
        when not {{ is_excluded(host_of('logs.referrer'), privacy) }}
            then {{ disguised(host_of('logs.referrer') if privacy.domain_only else 'logs.referrer', privacy) }}
    end as referrer,
    logs.is_blocked,
    {% for column in optional_columns() if column != 'referrer' -%}
    logs.{{ column }},
    {% endfor -%}
    {{ 'md5(logs.file_id)' if privacy.traces else 'logs.file_id' }} as file_path,
    logs.line_number - 1 as row_index
from {{ read_logs() }} as logs
left join rules as aliases on logs.client = aliases.client and aliases.barred_since_us is null
where
    {{ 'true' if privacy else 'false' }}
    and {{ to_us('logs.ts') }} between {{ privacy.earliest_us or 0 }} and {{ privacy.latest_us or 2 ** 62 }}
    and not {{ is_excluded('logs.domain', privacy) }}
    and not exists (
        select 1 from rules
        where
            rules.client = logs.client
            and {{ to_us('logs.ts') }} between rules.barred_since_us and rules.barred_until_us - 1
    )

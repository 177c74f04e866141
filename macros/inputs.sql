{# Where data enters the models: the logs, and optional inputs such as labels and fitted models. #}

{% macro as_list(paths) %}{{ return([paths] if paths is string else paths) }}{% endmacro %}

{% macro has_input(name) %}{{ return(name in var('inputs') and var('inputs')[name] | length > 0) }}{% endmacro %}

{# The input's rows with the given {column: type}, or none where it was not given. #}
{% macro read_input(name, columns) -%}
    (
        select
        {%- for column, type in columns.items() %}
            cast({{ column if has_input(name) else 'null' }} as {{ type }}) as {{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
        {{ 'from ' ~ parquet(as_list(var('inputs')[name])) if has_input(name) else 'where false' }}
    )
{%- endmacro %}


{% macro optional_columns() %}
    {{ return({
        'record_type': 'string',
        'bytes_up': 'bigint',
        'bytes_down': 'bigint',
        'duration_ms': 'bigint',
        'method': 'string',
        'status': 'integer',
        'content_type': 'string',
        'referrer': 'string',
        'user_agent': 'string',
        'sec_fetch_dest': 'string',
        'sec_fetch_user': 'string',
        'sec_purpose': 'string',
    }) }}
{% endmacro %}


{# A size or duration, or null where a broken counter wrote it. Sums of such values would overflow. #}
{% macro believable(column, value) -%}
    case when {{ value }} between 0 and {{ 366 * 86400000 if column == 'duration_ms' else 10 ** 12 }} then {{ value }} end
{%- endmacro %}


{# The logs with every column that the models know. The workspace's store has them already. #}
{% macro read_logs() -%}
    {%- if has_input('files') -%}
        {{ parquet(as_list(var('logs'))) }}
    {%- else -%}
        {{ read_plain_logs(parquet(as_list(var('logs')), places=true)) }}
    {%- endif -%}
{%- endmacro %}


{% macro columns_of(files) %}
    {{ return(get_columns_in_query('select * from ' ~ files ~ ' as logs') | map('lower') | list if execute else []) }}
{% endmacro %}


{# Whether the logs can hold `lookups`, or `overlaps` of poorer and richer records. Most hold neither. #}
{% macro logs_may_have(kind) %}
    {{ return(has_input(kind) if has_input('files') else 'record_type' in columns_of(parquet(as_list(var('logs'))))) }}
{% endmacro %}


{# The place in the log, which needs no sort: 36 bits for the position, and the file's rank above them. #}
{% macro request_id(files, log_rows) %}{{ files }}.file_rank * {{ 2 ** 36 }} + {{ log_rows }}.position{% endmacro %}


{# How much a record says, as in the loader. #}
{% macro detail(name) %}{{ return({'lookup': 1, 'domain': 2, 'quic': 4, 'tls': 5, 'full': 6}[name]) }}{% endmacro %}


{% macro read_plain_logs(files) -%}
    {%- set present = columns_of(files) -%}
    {%- if execute -%}
        {%- if 'ts' not in present or 'client' not in present or ('url' not in present and 'domain' not in present) -%}
            {{ exceptions.raise_compiler_error(
                'The logs need the columns ts, client, and url or domain, but have: ' ~ present[:-2] | join(', ')
            ) }}
        {%- endif -%}
    {%- endif -%}
    {%- set url = "nullif(url, '')" if 'url' in present else 'cast(null as string)' -%}
    (
        select
            cast(ts as timestamp) as ts,
            cast(client as string) as client,
            coalesce({{ host_of('domain') ~ ',' if 'domain' in present }} {{ host_of(url) }}, '(server)') as domain,
            {{ without_secrets(url) }} as url,
            {{ 'coalesce(is_blocked, false)' if 'is_blocked' in present else 'false' }} as is_blocked,
            {%- for column, type in optional_columns().items() %}
            {%- set value = 'cast(' ~ (column if column in present else 'null') ~ ' as ' ~ type ~ ')' %}
            {%- set value = 'nullif(' ~ value ~ ", '')" if type == 'string' else value %}
            {%- set value = believable(column, value) if type == 'bigint' else value %}
            {{ without_secrets(value) if column == 'referrer' else value }} as {{ column }},
            {%- endfor %}
            cast(null as string) as address,
            case when {{ "record_type = 'dns'" if 'record_type' in present else 'false' }}
                then {{ detail('lookup') }} else {{ detail('full') }} end as detail,
            file_path as file_id,
            row_index + 1 as line_number,
            row_index + 1 as position
        from {{ files }} as logs
    )
{%- endmacro %}

with starts as (
    select
        file_id,
        -- Most servers write a request's line when it ends, so the earliest end gives the files' order.
        min({{ to_us('ts') }} + 1000 * coalesce(duration_ms, 0)) as started_us,
        -- Ties go by content, so that the order in which files were loaded does not matter.
        count(*) as n_rows,
        max(ts) as last_at,
        min(client) as first_client
    from {{ ref('stg_log_rows') }}
    group by file_id
),

file_names as (
    select * from {{ read_input('files', {'file_id': 'string', 'file': 'string'}) }} as files
)

select
    starts.file_id,
    coalesce(file_names.file, cast(starts.file_id as string)) as file,
    cast(row_number() over (
        order by starts.started_us, starts.last_at, starts.n_rows, starts.first_client, file_names.file, starts.file_id
    ) as bigint) as file_rank
from starts
left join file_names on cast(starts.file_id as string) = file_names.file_id

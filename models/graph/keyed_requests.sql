{{ config(materialized='view') }}

with requests as (
    select
        *,
        {{ object_of('url', 'domain') }} as object
    from {{ ref('stg_requests') }}
)

select
    request_id,
    {{ key_of('client') }} as client_key,
    {{ to_us('ts') }} as ts_us,
    {{ key_of('object') }} as object_key
from requests

{{ config(materialized='view') }}

select * from {{ ref('keyed_arrivals') }}
where source_key is not null

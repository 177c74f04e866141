{# For logs that the models read in place. The loader does the same for the store. #}

{% macro is_excluded(domain, privacy) -%}
    {{ 'coalesce(%s, false)' % matches(domain, quoted(privacy.excluded_domains[0])) if privacy.excluded_domains else 'false' }}
{%- endmacro %}

{# In `private_log`: the text without the client's own name or address, and without the traces of others. #}
{% macro disguised(text, privacy) -%}
    {%- set cleaned = namespace(text=text) -%}
    {%- if privacy.traces -%}
        {%- set cleaned.text = "coalesce(regexp_replace(%s, aliases.own_pattern, concat('$1', aliases.alias, '$2')), %s)" % (text, text) -%}
    {%- endif -%}
    {%- for pattern, replacement in privacy.traces or [] -%}
        {%- set cleaned.text = replace_all(cleaned.text, '(?i)' ~ pattern, '$1' ~ replacement ~ '$2') -%}
    {%- endfor -%}
    {{ cleaned.text }}
{%- endmacro %}

{#
    A URL without `user:password@`, and with each secret emptied, also in a URL that is encoded within it.
    The loader uses this macro too. The patterns must suit both DuckDB and Java, and keep only their group.
#}
{% macro without_secrets(url) -%}
    {%- set gap = '(?:[_.-]|%(?:25)*5f)?' -%}
    {%- set anywhere_in_name = 'pass(?:word|wd|wort|phrase|code)|pswd|secret|credential|signature|authorization|jwt'
        ~ '|(?:api|app|access|private|auth|sess|session|subscription|license|consumer|client|user|signing)' ~ gap ~ 'key'
        ~ '|sess(?:ion)?' ~ gap ~ 'id|assertion|saml(?:response|request|art)|code_verifier|csrf|xsrf' -%}
    {#- As in `user[password]` and `ctl00$txtPassword`, which may be encoded. #}
    {%- set sign = '(?:[_.$:-]|\\[|\\]|%(?:25)*(?:5b|5d|5f|24|3a))' -%}
    {%- set letters = '(?:[a-z0-9]|' ~ sign ~ ')*' -%}
    {%- set word_end = '(?:s|id|key|value|string|hash)?(?:(?:[0-9]|' ~ sign ~ ')' ~ letters ~ ')?' -%}
    {%- set word_start = '(?:' ~ letters ~ sign ~ ')?(?:user|txt|new|old|db|login|admin|confirm)?' -%}
    {%- set secret = '(?:' ~ letters ~ '(?:' ~ anywhere_in_name ~ ')' ~ letters
        ~ '|' ~ letters ~ '(?:token|auth|pwd|hmac|otp|bearer)' ~ word_end
        ~ '|' ~ word_start ~ '(?:pass|pw|pin|sig)[0-9]?' ~ sign ~ '?)' -%}
    {#- These also name harmless things, as in `code=FR` and `key=title`. A value of six characters or more is emptied. #}
    {%- set perhaps_secret = '_?(?:key|code|sid|session|ticket|nonce|cfid|(?:access|auth|oob|reset|verification)_?code)' -%}

    {%- set encoded_mark, encoded_equals = '%(?:25)*(?:3f|26|3b|23)', '%(?:25)*3d' -%}
    {%- set nested = '(?:' ~ encoded_mark ~ 'NAME(?:=|' ~ encoded_equals ~ ')|[?&;#=]NAME' ~ encoded_equals ~ ')' -%}
    {%- set in_login, quote = '(?:[^/?#&%]|%(?:25)*(?:[013-9a-f][0-9a-f]|2[0-46-9a-e]))*?', '(?:"|%(?:25)*22)' -%}
    {%- set patterns = [
        '^[^/?#:]*:[^/?#]*@|(://)[^/?#]*@',
        '(%(?:25)*3a%(?:25)*2f%(?:25)*2f)' ~ in_login ~ '%(?:25)*3a' ~ in_login ~ '%(?:25)*40',
        '([?&#]' ~ secret ~ '=)[^&#]+',
        '([/;~]' ~ secret ~ '=)[^/?&#]+',
        '([?&;#]' ~ perhaps_secret ~ '=)[^&#]{6,}',
        '(' ~ nested | replace('NAME', secret) ~ '|' ~ quote ~ secret ~ quote ~ '(?::|%(?:25)*3a))[^&#]+',
        '(' ~ nested | replace('NAME', perhaps_secret) ~ ')[^&#%]{6}[^&#]*',
        '(/bot[0-9]+:|/services/T[a-z0-9]+/B[a-z0-9]+/|/api/webhooks/[0-9]+/)[a-z0-9_-]{16,}',
        '()eyJ[a-z0-9_-]{8,}[.]eyJ[a-z0-9_-]+[.][a-z0-9_-]*',
    ] -%}
    {%- set cleaned = namespace(url=url) -%}
    {%- for pattern in patterns -%}
        {%- set cleaned.url = replace_all(cleaned.url, '(?i)' ~ pattern, '$1') -%}
    {%- endfor -%}
    case when {{ matches(url, quoted('(?i)' ~ patterns | join('|'))) }} then {{ cleaned.url }} else {{ url }} end
{%- endmacro %}

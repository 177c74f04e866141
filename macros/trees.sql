{#
    A stage's score in thousandths of log-odds: the sum of one `case` expression for each tree.
    Features and points are whole numbers, so that every engine gets exactly the same score.
#}
{% macro tree_points(stage) -%}
    {%- set trees = ref('detector_trees') -%}
    {%- set query = 'select tree, node, feature, threshold, points from ' ~ trees ~ ' where stage = ' ~ quoted(stage) -%}
    {%- set terms = [] -%}
    {%- if execute and load_relation(trees) -%}
        {%- for tree, rows in run_query(query).rows | groupby('tree') -%}
            {%- set value, branches = {}, {} -%}
            {%- for _, node, feature, threshold, points in rows | sort(attribute='node', reverse=true) -%}
                {%- if feature == 'leaf' -%}
                    {%- do value.update({node: points}) or branches.update({node: 'else %s' % points}) -%}
                {%- else -%}
                    {#- The larger side goes on in the same `case`, since each nested one copies its rows. -#}
                    {%- set test, nested, chained = ('<=', 2 * node, 2 * node + 1)
                        if branches[2 * node] | length <= branches[2 * node + 1] | length
                        else ('>', 2 * node + 1, 2 * node) -%}
                    {%- do branches.update({
                        node: 'when %s %s %s then %s %s' % (feature, test, threshold, value[nested], branches[chained])
                    }) -%}
                    {%- do value.update({node: 'case %s end' % branches[node]}) -%}
                {%- endif -%}
            {%- endfor -%}
            {%- do terms.append(value[1] | string) -%}
        {%- endfor -%}
    {%- endif -%}
    {#- In batches, since engines walk a long chain of additions by recursion. -#}
    ({% for batch in terms | batch(12) %}({{ batch | join('\n+ ') }}){{ '\n+ ' if not loop.last }}{% else %}0{% endfor %})
{%- endmacro %}


{% macro probability_of(points) %}{{ logistic('(' ~ points ~ ') / 1000') }}{% endmacro %}

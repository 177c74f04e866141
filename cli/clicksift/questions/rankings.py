"""The top sites, pages, clients and so on. A sum over nothing but unknown sizes stays unknown."""

from typing import Any

import pandas as pd

from clicksift.errors import ClicksiftError
from clicksift.questions.kinds import DOUBTFUL_BELOW, Measure, Ranking
from clicksift.questions.scope import Scope, row_limit

COLUMNS = {
    Measure.visits: "visits",
    Measure.clicks: "clicks",
    Measure.time: "time_s",
    Measure.bytes: "bytes",
    Measure.requests: "requests",
    Measure.clients: "clients",
}
REQUESTS = "sum(n_requests)::bigint as requests"
BYTES = "coalesce(sum(bytes_up) + sum(bytes_down), sum(bytes_down), sum(bytes_up))::bigint as bytes"
CLIENTS = "count(distinct client) as clients"
CAUSED = "site is not null and not is_blocked and not is_crawler"
BACKGROUND = "site is null and not is_blocked and not is_crawler"
CRAWLED = "is_crawler and not is_blocked"
# Parameters that only say which advertisement or post led to a page.
TAG = "(utm_[a-z]+|fbclid|gclid|gbraid|wbraid|dclid|msclkid|yclid|ttclid|twclid|igshid|mc_[ce]id|_ga|_gl|srsltid)=[^&]*"
UNTAGGED_URL = rf"""regexp_replace(
    regexp_replace(split_part(url, '#', 1), '&{TAG}', '', 'g'), '(\?){TAG}&|\?{TAG}$', '\1')"""


def visited(name: str, group: str = "") -> str:
    """Visits, with the clicks and traffic behind them, for each site or each value of SQL over `domains`."""
    named = f"join (select domain as site, {group} as name from domains) using (site)" if group else ""
    key = "name" if group else "site as name"
    return f"""
        select name as {name}, visits, coalesce(clicks, 0) as clicks, time_s, clients, requests, bytes
        from (
            select {key}, count(*) as visits, round(sum(duration_s), 3)::double as time_s, {CLIENTS}
            from its_visits {named} group by name
        )
        left join (
            select {key}, count(*) as clicks
            from (select domain as site from its_clicks) {named} group by name
        ) using (name)
        left join (select {key}, {REQUESTS}, {BYTES} from its_traffic {named} where {CAUSED} group by name)
            using (name)"""


def pages(page: str = UNTAGGED_URL) -> str:
    return f"""
        select {page} as page, domain as site, count(*) as clicks, {CLIENTS} from its_clicks group by all"""


BY_CLIENT = f"""
    select
        client, coalesce(visits, 0) as visits, coalesce(clicks, 0) as clicks, coalesce(time_s, 0) as time_s,
        coalesce(sites, 0) as sites, requests, bytes, blocked
    from (
        select client, {REQUESTS}, {BYTES}, sum(n_requests * is_blocked::int)::bigint as blocked
        from its_traffic where not is_crawler group by client
    )
    full join (
        select client, count(*) as visits, round(sum(duration_s), 3)::double as time_s,
            count(distinct site) as sites
        from its_visits group by client
    ) using (client)
    left join (select client, count(*) as clicks from its_clicks group by client) using (client)"""

# Unattended: in a quarter hour in which the client visited nothing, whatever the filters.
BY_PROGRAM = f"""
    with attended as (
        select distinct client, unnest(generate_series(
            time_bucket(interval 15 minute, started_at), ended_at, interval 15 minute
        )) as quarter_at, true as is_attended
        from visits
    )
    select
        domain, {REQUESTS}, {BYTES}, {CLIENTS},
        sum(n_requests * (is_attended is null)::int) / sum(n_requests) as unattended
    from its_traffic left join attended using (client, quarter_at)
    where {BACKGROUND} group by domain"""

QUERIES = {
    Ranking.sites: visited("site"),
    Ranking.categories: visited("category", "coalesce(category, 'uncategorised')"),
    Ranking.pages: pages(),
    Ranking.clients: BY_CLIENT,
    Ranking.background: BY_PROGRAM,
    Ranking.blocked: f"""
        select domain, {REQUESTS}, {CLIENTS}, min(first_at) as first_at, max(last_at) as last_at
        from its_traffic where is_blocked group by domain""",
    Ranking.crawlers: f"""
        select client, {REQUESTS}, {BYTES}, min(first_at) as first_at, max(last_at) as last_at
        from its_traffic where {CRAWLED} group by client""",
    Ranking.domains: f"""
        select domain, requests, bytes, clients, coalesce(visits, 0) as visits
        from (select domain, {REQUESTS}, {BYTES}, {CLIENTS} from its_traffic group by domain)
        left join (select site as domain, count(*) as visits from its_visits group by site) using (domain)""",
}


def totals(scope: Scope) -> dict[str, Any]:
    """The scope in figures. Its requests are clicks, embedded, background, blocked or crawled."""
    answer = scope.db.execute(f"""
        from (
            select
                {REQUESTS}, {BYTES}, count(distinct domain) as domains,
                count(distinct client) filter (not is_crawler) as clients,
                coalesce(sum(n_requests) filter ({CAUSED}), 0) as caused,
                coalesce(sum(n_requests) filter ({BACKGROUND}), 0) as background,
                coalesce(sum(n_requests) filter ({CRAWLED}), 0) as crawled,
                coalesce(sum(n_requests) filter (is_blocked), 0) as blocked,
                min(first_at) as first_at, max(last_at) as last_at
            from its_traffic
        ), (
            select count(*) as clicks, count(*) filter (probability < {DOUBTFUL_BELOW}) as doubtful
            from its_clicks
        ), (
            select count(*) as visits, count(distinct site) as sites, coalesce(sum(duration_s), 0) as time_s
            from its_visits
        )""")
    found = dict(zip((name for name, *_ in answer.description), answer.fetchall()[0], strict=True))
    return found | {"embedded": found["caused"] - found["clicks"]}


def top(
    scope: Scope,
    ranking: Ranking = Ranking.sites,
    by: Measure | None = None,
    limit: int | None = 20,
    *,
    registrable: bool = False,
) -> pd.DataFrame:
    """The ranking's first rows, by its first measure unless another is named. No limit, or 0, gives all."""
    if registrable and ranking is not Ranking.sites:
        raise ClicksiftError(f"--registrable groups sites, not {ranking}.")
    query = visited("site", "coalesce(registrable_domain, domain)") if registrable else QUERIES[ranking]
    columns = [name for name, *_ in scope.db.execute(f"describe {query}").fetchall()]
    measures = {measure: column for measure, column in COLUMNS.items() if column in columns}
    if by and by not in measures:
        raise ClicksiftError(f"`top {ranking}` has no {by} to rank by. It has: {', '.join(measures)}.")
    order = ([measures[by]] if by else []) + [column for column in columns if column in measures.values()]
    frame = scope.frame(
        f"from ({query}) order by {' desc nulls last, '.join(order)} desc nulls last, 1, 2 limit ?",
        row_limit(limit),
    )
    if by and len(frame) and frame[measures[by]].isna().all():
        raise ClicksiftError(f"These logs do not tell the {by} of {ranking}, so there is nothing to rank by.")
    return frame

"""Cutting and disguising requests, so that each holds no more than may be stored."""

import re
from collections import defaultdict

from clicksift.database import Connection, literal, make_table
from clicksift.macros import host_of
from clicksift.privacy import PSEUDONYM, Policy, clients_of
from clicksift.traces import ADDRESSES, NAMES_IN_URLS, NOBODYS_HOSTS, PRIVATE_HOST, pattern_for, words_for

AROUND_THE_SITE = r"^((?:\w+://)?(?:[^/?#]*?\.)??)([\w-]+\.(?:(?:com?|org|net|ac|edu|gov)\.[a-zA-Z]{2}|[a-zA-Z][\w-]*))((?:[:/?#].*)?)$"


def disguised(db: Connection, policy: Policy, requests: str, *, user: str = "null") -> str:
    """`user` is the column with the login, where the client is something else."""
    if policy.settings.domain_only:
        is_host = r"regexp_full_match(referrer, '[a-z0-9_-]+(\.[a-z0-9_-]+)+') and url is null"  # cut already
        site = f"case when contains(referrer, '://') or {is_host} then {host_of('referrer')} end"
        requests = f"(select * replace (null::varchar as url, {site} as referrer) from {requests})"
    if policy.excluded_domains:
        referrer = f"case when not {policy.is_excluded(host_of('referrer'))} then referrer end"
        requests = f"(select * replace ({referrer} as referrer) from {requests})"
    return pseudonymized(db, policy, requests, user) if policy.settings.pseudonymize else requests


def pseudonymized(db: Connection, policy: Policy, requests: str, user: str) -> str:
    """A client also shows where its device is the server, and in hosts and URLs that name it."""
    senders = db.execute(f"select distinct client, address, {user} from {requests}").fetchall()
    known_words = words_behind_pseudonyms(db, policy, requests)
    rows = []
    for client, address, login in senders:
        names = [name for name in (client, address, login) if name]
        words = {word for name in names if not re.fullmatch(PSEUDONYM, name) for word in words_for(name)}
        for holder in [*names, *(network for name in names for network in policy.networks_around(name))]:
            words |= known_words.get(policy.pseudonym(holder), set())
        aliases = policy.pseudonym(client), address and policy.pseudonym(address)
        rows.append([client, address, login, *aliases, sorted(words), pattern_for(words)])
    texts = dict.fromkeys(("who", "sent_from", "login", "alias", "address_alias"), "varchar")
    make_table(db, "aliases", texts | {"words": "varchar[]", "pattern": "varchar"}, rows)
    hosts = db.execute(
        f"""select distinct domain from {requests}
        where regexp_full_match(domain, {literal(PRIVATE_HOST)}) and domain not in {NOBODYS_HOSTS}
            or trim(domain, '[]') = coalesce(address, client)"""
    ).fetchall()
    aliases_of_hosts = ([host, f"{policy.pseudonym(host.strip('[]'))}.invalid"] for (host,) in hosts)
    make_table(db, "host_aliases", {"host": "varchar", "host_alias": "varchar"}, aliases_of_hosts)

    def in_url(url: str) -> str:
        aliased = f"coalesce(if({url} = domain, host_alias, replace({url}, '//' || domain, '//' || host_alias)), {url})"
        return f"{aliased} as {url}"

    joined = f"""(select r.* replace ({in_url("url")}, {in_url("referrer")}, coalesce(host_alias, domain) as domain),
            alias, address_alias, words, pattern
        from {requests} as r
        join aliases on who = client and sent_from is not distinct from address and login is not distinct from {user}
        left join host_aliases on host = domain)"""
    without_own = ", ".join(f"{without_own_words(x)} as {x}" for x in ("domain", "url", "referrer"))
    return f"""(select * exclude (alias, address_alias, words, pattern) replace (
            alias as client, address_alias as address, {without("domain", ADDRESSES)} as domain,
            {", ".join(f"{without(x, ADDRESSES + NAMES_IN_URLS)} as {x}" for x in ("url", "referrer"))})
        from (select * replace ({without_own}) from {joined}))"""


def without_own_words(text: str) -> str:
    """The site itself stays: a client called max also visits max.com. A plain search spares most rows the pattern."""

    def replaced(piece: str) -> str:
        for _ in range(2):  # two matches cannot share the slash between them
            piece = rf"regexp_replace({piece}, pattern, '\1' || alias || '\2', 'g')"
        return piece

    before, site, after = (f"regexp_extract({text}, '{AROUND_THE_SITE}', {n})" for n in (1, 2, 3))
    has_any = f"list_bool_or(list_transform(words, lambda word: contains(lower({text}), word)))"
    return f"""case when not coalesce({has_any}, false) then {text} when {site} = '' then {replaced(text)}
        else {replaced(before)} || {site} || {replaced(after)} end"""


def without(text: str, traces: list[tuple[str, str]]) -> str:
    cleaned = text
    for pattern, replacement in traces * 2:
        cleaned = rf"regexp_replace({cleaned}, {literal('(?i)' + pattern)}, '\1{replacement}\2', 'g')"
    any_trace = "(?i)" + "|".join(pattern for pattern, _ in traces)
    return f"case when regexp_matches({text}, {literal(any_trace)}) then {cleaned} else {text} end"


def words_behind_pseudonyms(db: Connection, policy: Policy, requests: str) -> dict[str, set[str]]:
    """By a client's pseudonym: the words in the requests that are its name, of which only pseudonyms are left."""
    owners = dict(policy.name_words)
    for client in filter(re.compile(PSEUDONYM).fullmatch, clients_of(db, requests)):
        owners[client] = {client, *owners.get(client, ())}
    if not owners:
        return {}
    texts = f"select distinct unnest([domain, url, referrer]) as text from {requests}"
    words = r"regexp_extract_all(regexp_replace(lower(text), '%[0-9a-f]{2}', ' ', 'g'), '\pL{3,}')"
    found: dict[str, set[str]] = defaultdict(set)
    for (word,) in db.execute(f"select distinct unnest({words}) from ({texts})").fetchall():
        for name in {word, word.removesuffix("s")}:
            for owner in (*owners.get(policy.pseudonym(name), ()), *owners.get(policy.pseudonym(name.title()), ())):
                found[owner].update(words_for(name))
    return found

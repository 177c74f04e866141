"""What may be stored. Rows pass through here, in memory, before any of them is written."""

import hmac
import ipaddress
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from clicksift.database import Connection, literal
from clicksift.errors import ClicksiftError
from clicksift.formats.base import Detail
from clicksift.settings import Settings
from clicksift.urls import host_of

PSEUDONYM = r"anon-[0-9a-f]{12}"
PRIVATE_IPV4 = r"\b(?:(?:10|127)\.\d+|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+\b"
PRIVATE_HOST = rf"(?i){PRIVATE_IPV4}|\[(?:::1|f[cde][0-9a-f]{{2}}:[^\]]*)\]"
ADDRESS = r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\d)|(?:[0-9a-fA-F]{1,4}:+){2,}[0-9a-fA-F]{1,4}"

Period = Sequence[int]
"""From one microsecond since 1970 up to, but not including, another."""
PERIOD = {"since": "bigint", "until": "bigint"}
IDENTITIES = ("client", "address")
IS_ECHO = f"detail in ({Detail.LOOKUP}, {Detail.QUIC}, {Detail.TLS})"
ALWAYS = (-(2**62), 2**62)
Network = ipaddress.IPv4Network | ipaddress.IPv6Network


def pseudonym(key: bytes, client: str) -> str:
    """A pseudonym is its own, so converting twice does no harm."""
    if re.fullmatch(PSEUDONYM, client):
        return client
    return "anon-" + hmac.digest(key, client.encode(errors="backslashreplace"), "sha256").hex()[:12]


def as_address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None


def tidy_client(text: str) -> str:
    """A client as typed, with an IPv6 address spelled as logs spell it."""
    return str(as_address(text.strip()) or text.strip())


def as_network(text: str) -> Network | None:
    if "/" not in text or not as_address(text.strip().partition("/")[0]):
        return None
    try:
        return ipaddress.ip_network(text.strip(), strict=False)
    except ValueError:
        raise ClicksiftError(f"{text!r} is not a network like 10.0.8.0/24.") from None


def tidy_domain(text: str) -> str:
    """A domain as typed: perhaps with a scheme, a path or a leading `*.`."""
    return re.sub(r"^(\w+://)?\*?\.?|\.?(:\d+)?(/.*)?$", "", text.strip().lower())


@dataclass
class Policy:
    settings: Settings
    key: bytes
    forgotten: Mapping[str, Sequence[Period]] = field(default_factory=dict)
    """By the `mark` of a client."""
    earliest_us: int = 0
    barred: dict[str, list[Period]] = field(default_factory=dict)
    """By pseudonym: the excluded clients, and the addresses that they held."""

    def __post_init__(self) -> None:
        for client in self.settings.exclude_clients:
            self.barred[self.pseudonym(tidy_client(client))] = [ALWAYS]

    @cached_property
    def networks(self) -> list[Network]:
        return list(filter(None, map(as_network, self.settings.exclude_clients)))

    def pseudonym(self, client: str) -> str:
        return pseudonym(self.key, client)

    def stored(self, client: str) -> str:
        return self.pseudonym(client) if self.settings.pseudonymize else client

    def mark(self, client: str) -> str:
        """Recognises a client, by name or by pseudonym, and is neither."""
        return hmac.digest(self.key, b"mark " + self.pseudonym(client).encode(), "sha256").hex()[:24]

    def echo_mark(self, address: str) -> str:
        """Stands for the lookups and handshakes that a forgotten user left under a bare address."""
        return self.mark(f"echoes of {self.pseudonym(address)}")

    def file_name(self, name: str) -> str:
        """Log servers often keep a folder or a file for each address."""
        if not self.settings.pseudonymize:
            return name
        return re.sub(ADDRESS, lambda found: self.pseudonym(found[0]) if as_address(found[0]) else found[0], name)

    def periods(self, client: str) -> list[Period]:
        """When the client's requests must not be stored."""
        address = as_address(client) if self.networks else None
        if address and any(address in network for network in self.networks):
            return [ALWAYS]
        return [*self.barred.get(self.pseudonym(client), []), *self.forgotten.get(self.mark(client), [])]

    def allowed(self, db: Connection, requests: str, identities: Sequence[str] = IDENTITIES) -> str:
        """A query for those of the requests that may be stored. Any of the `identities` can bar one."""
        conditions = [f"epoch_us(ts) >= {self.earliest_us}"] if self.earliest_us else []
        if self.settings.exclude_domains:
            conditions.append(f"not {self.is_excluded('domain')}")
        if self.barred or self.forgotten:
            clients, columns = clients_of(db, requests, identities), {"who": "varchar"} | PERIOD
            make_table(db, "barred", columns, ([x, *period] for x in clients for period in self.periods(x)))
            echoes = ([x, *period] for x in clients for period in self.forgotten.get(self.echo_mark(x), []))
            make_table(db, "echoes", columns, echoes)
            during = "epoch_us(ts) between since and until - 1"
            conditions += [f"not exists (from barred where who = {x} and {during})" for x in identities]
            conditions.append(f"not exists (from echoes where who = client and {IS_ECHO} and {during})")
        return f"(from {requests} where {' and '.join(conditions)})" if conditions else requests

    def disguised(self, db: Connection, requests: str, *, has_urls: bool = True) -> str:
        """A query for the requests, with no more in each than may be stored."""
        if self.settings.domain_only and has_urls:
            site = f"case when contains(referrer, '://') then {host_of('referrer')} end"
            requests = f"(select * replace (null::varchar as url, {site} as referrer) from {requests})"
        if self.settings.exclude_domains:
            referrer = f"case when not {self.is_excluded(host_of('referrer'))} then referrer end"
            requests = f"(select * replace ({referrer} as referrer) from {requests})"
        return self._pseudonymized(db, requests) if self.settings.pseudonymize else requests

    def is_excluded(self, domain: str) -> str:
        pattern = "|".join(re.escape(tidy_domain(text)) for text in self.settings.exclude_domains)
        return f"coalesce(regexp_matches({domain}, {literal(rf'(?:^|[.])(?:{pattern})$')}), false)"

    def _pseudonymized(self, db: Connection, requests: str) -> str:
        """An address also shows where a client is the server, and in URLs that report it."""
        clients = clients_of(db, requests)
        hosts = db.execute(
            f"""select distinct trim(domain, '[]') from {requests}
            where regexp_full_match(domain, '{PRIVATE_HOST}') or domain = coalesce(address, client)"""
        ).fetchall()
        columns = {"who": "varchar", "alias": "varchar", "is_address": "boolean"}
        make_table(db, "aliases", columns, ([x, self.pseudonym(x), bool(as_address(x))] for x in clients))
        make_table(db, "host_aliases", columns, ([x, self.pseudonym(x), True] for (x,) in hosts if as_address(x)))

        def cleaned(url: str) -> str:
            url = f"coalesce(replace({url}, domain, host.alias || '.invalid'), {url})"
            url = f"if(own.is_address, replace({url}, own.who, own.alias), {url})"
            return f"regexp_replace({url}, '{PRIVATE_HOST}', 'private.invalid', 'g')"

        return f"""(select r.* replace (
                named.alias as client, if(address is null, null, own.alias) as address,
                coalesce(host.alias || '.invalid', domain) as domain,
                {cleaned("url")} as url, {cleaned("referrer")} as referrer)
            from {requests} as r
            left join aliases as named on named.who = r.client
            left join aliases as own on own.who = coalesce(r.address, r.client)
            left join host_aliases as host on host.who = trim(r.domain, '[]'))"""


def clients_of(db: Connection, requests: str, identities: Sequence[str] = IDENTITIES) -> set[str]:
    rows = db.execute(f"select distinct {', '.join(identities)} from {requests}").fetchall()
    return {client for row in rows for client in row if client is not None}


def make_table(db: Connection, name: str, columns: Mapping[str, str], rows: Iterable[Sequence[object]]) -> None:
    """A temporary table. One JSON text crosses into DuckDB far sooner than many values."""
    db.execute(
        f"create or replace temp table {name} as "
        f"select unnest(json_transform($1, '{json.dumps([columns])}'), recursive := true)",
        [json.dumps([dict(zip(columns, row, strict=True)) for row in rows])],
    )

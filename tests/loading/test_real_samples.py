"""Real logs of each format, against counts and times that were taken independently."""

import csv
from datetime import datetime, timedelta

import pytest

from store_support import load, stored
from support import SHARED, needs_shared

FORMATS = SHARED / "formats"
pytestmark = needs_shared


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines())) if path.exists() else []


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=None)


@pytest.mark.parametrize("sample", rows_of(FORMATS / "manifest.csv"), ids=lambda sample: sample["file"])
def test_a_sample_gives_its_counts(sample, workspace):
    report = load(workspace, FORMATS / sample["file"], client_by="user" if "proxysg" in sample["file"] else "address")
    expected = [int(sample[name]) for name in ("requests", "other_lines", "malformed_lines")]
    assert [report.loaded, report.ignored, report.rejected] == expected
    rows = stored(workspace, "client, ts, duration_ms")
    if sample["clients"]:
        assert len({client for client, *_ in rows} - {"(unknown)"}) == int(sample["clients"])
    if sample["first_ts_utc"]:  # as logged, which is the end wherever a duration is given, except in a HAR
        ends = [ts + timedelta(milliseconds=(ms or 0) * (sample["format"] != "har")) for _, ts, ms in rows]
        if sample["format"].startswith("w3c"):  # whole seconds are moved by whole seconds
            ends = [
                end.replace(microsecond=0) if not ts.microsecond else end
                for end, (_, ts, _) in zip(ends, rows, strict=True)
            ]
        assert abs(min(ends) - utc(sample["first_ts_utc"])) <= timedelta(milliseconds=1)


@pytest.mark.parametrize(
    ("log", "sent", "column", "is_exact"),
    [
        ("squid/gen-native.log", "squid", "start_utc", True),
        ("squid/gen-common.log", "squid", "end_utc", False),
        ("squid/gen-combined.log", "squid", "end_utc", False),
        ("apache-nginx/gen-apache-vhost_combined.log", "apache", "start_utc", False),
        ("apache-nginx/gen-nginx-combined.log", "nginx", "end_utc", False),
        ("dnsmasq/gen-plain.log", "dnsmasq", "ts_utc", False),
        ("dnsmasq/gen-extra.log", "dnsmasq", "ts_utc", False),
    ],
)
def test_times_are_those_that_the_clients_saw(log, sent, column, is_exact, workspace):
    """A log of whole seconds, with no duration, can give only the second that it records."""
    load(workspace, FORMATS / log, timezone="Europe/Paris", year=2027)
    requests = rows_of((FORMATS / log).with_name(f"{sent}.sent.csv"))
    for (ts, client), request in zip(stored(workspace, "ts, client"), requests, strict=True):
        true = utc(request[column])
        assert client == request["client"]
        assert abs(ts - true) <= timedelta(milliseconds=5) if is_exact else ts == true.replace(microsecond=0)

"""Every route and every command, against an aged installation. One that is added later is tried too."""

import io
import json
import re
from contextlib import contextmanager
from urllib.parse import quote
from uuid import uuid4

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command, get_commands
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from benchmarks.rig.installation import Installation
from categorizer.training import request_training
from categorizer.versions import load_model
from matching.demo import FOLDER as TAXONOMIES
from offers.downloads import Download
from offers.models import Decision, Offer
from ontology.catalogue import catalogue_of
from ontology.editions import activate_edition, store_edition
from romulus.accounts.models import ApiToken
from romulus.background.models import Run
from romulus.background.runs import execute
from tests.aged.installation import MANY, build
from tests.compatibility.surface import APPS
from tests.factories import PASSWORD, finish_runs, small_edition
from tests.offers.files import as_csv

NOT_FOR_AN_ADMIN = {"first_admin", "api:no_such_route"}  # they can only refuse
SLOW_RUNS = {"train", "forget", "activate", "rescore"}  # the commands' tests execute these
COMPANY, JOB_BOARD, SCHOOL, MAPPING = (
    str(TAXONOMIES / f"{name}.csv") for name in ("company", "job_board", "school", "school__job_board")
)
COMMANDS = {
    "add_person": ["zoe --role admin"],
    "reset_password": ["ann"],
    "export": ["a.csv", "b.jsonl --validations", "c.xlsx --import {upload}", "d.csv --import {upload} --rejected"],
    "import_offers": ["history.csv --validated"],
    "categorize": ["history.csv --output answers.csv"],
    "rules": ["", "import history.csv", "export rules.xlsx", "withdraw --all"],
    "train": ["--ranker paper"],
    "count": ["--by category", "--since 2020-01-01 --output counts.csv"],
    "evaluate": ["--system offers --ranker paper"],
    "match": [f"{COMPANY} {JOB_BOARD} --output matched.csv"],
    "import_mapping": [f"{SCHOOL} {JOB_BOARD} {MAPPING}"],
    "setup": ["--starter --dry-run"],
}
IN_PROCESSES = {"backup", "restore", "serve", "status"}
READ_NO_INSTALLATION = {"demo", "learn_defaults", "train_matching_weights"}


@pytest.fixture(scope="module")
def built(django_db_setup, django_db_blocker):
    """Committed, so that it is built once and other processes see it."""
    catalogue_of.cache_clear()
    load_model.cache_clear()
    try:
        with django_db_blocker.unblock():
            installation = build()
        yield installation
    finally:
        with django_db_blocker.unblock():
            call_command("flush", interactive=False)


@pytest.fixture
def aged(built, db):
    return built


def routes(patterns=None, namespace="", prefix=""):
    for entry in patterns or get_resolver().url_patterns:
        if isinstance(entry, URLResolver):
            inner = f"{entry.namespace}:" if entry.namespace else namespace
            yield from routes(entry.url_patterns, inner, prefix + str(entry.pattern))
        else:
            yield f"{namespace}{entry.name}", prefix + str(entry.pattern), entry.pattern.regex.groupindex


def arguments(name, route, wanted, aged):
    """A `pk` is that of the thing named just before it in the address."""
    things = {
        "imports": {"offers:columns": aged.draft, "dashboard:mark_import": aged.validated}.get(name, aged.upload),
        "offers": aged.offer,
        "models": aged.version,
        "flags": aged.flag,
        "rules": aged.rule,
        "people": aged.people.ann,
        "matching": aged.matching,
        "matchings": aged.matching,
        "taxonomies": aged.matching.source,
    }
    thing = re.search(r"(\w+)/(<int:pk>|\(\?P<pk>)", route)
    values = {"code": "G1602", "suggested": "D1102", "token": aged.match_token, "file_format": "csv"}
    values["number"] = aged.matching.imports.get().pk
    if thing and thing[1] in things:
        values["pk"] = things[thing[1]].pk
    elif route.partition("<")[0].endswith("exports/"):
        values["pk"] = Download("own_file", "xlsx", upload=aged.upload.pk).prepare(aged.people.admin).pk
        execute(values["pk"])
    elif name == "api:training":
        values["pk"] = request_training().pk
    elif name == "revoke_token":
        ApiToken.objects.issue(aged.people.admin, "old")
        values["pk"] = ApiToken.objects.get().pk
    return {key: values.get(key, 1) for key in wanted}


def payload(name, aged):
    """One body has the fields that most routes ask for, since each ignores the others."""
    offer, token, source, target = aged.offer, uuid4(), aged.matching.source, aged.matching.target
    judged = {"offer": offer.pk, "text_hash": offer.text_hash}
    posted = [{"source": "history", "external_id": cells["id"], "title": cells["title"]} for cells in aged.history]
    particular = {
        "api:offers": posted[0],
        "api:offer_batch": {"offers": posted[:1000]},
        "api:categorize_batch": {"offers": posted[:50]},
        "api:close_offer": {"source": offer.source, "external_id": offer.external_id},
        "api:romeo": {"appellations": [{"intitule": "boulanger", "identifiant": "1"}]},
        "api:recalls": {"up_to": 1},
        "api:taxonomies": {"name": "Maison", "leaves": [{"code": "a", "label": "Boulanger"}]},
        "api:matchings": {"source_taxonomy": target.pk, "target_taxonomy": source.pk},
        "api:decide": judged | {"codes": ["G1602"]},
        "api:matching_decisions": {"source_code": source.items[0].code, "target_code": target.items[0].code},
        "api:claim": {"count": 2},
        "review:undo_batch": {"batch": token, "offers": [offer.pk]},
    }
    common = judged | {
        **{
            "token": token,
            "decision": aged.match_token,
            "undone": [token],
            "replaces": None,
            "seconds": 3,
            "comment": "Why?",
        },
        **{"code": "G1602", "codes": ["G1602"], "title": "Boulanger", "ticks": [judged | {"ticked": True}]},
        **{"count": 1, "holding": [], "origin": aged.upload.pk, "domain": "", "leaf": 0},
        **{"source": source.items[0].code, "target": target.items[0].code},
    }
    return json.dumps(particular.get(name, common), default=str)


def forms(name, aged):
    def file(path):
        with open(path, "rb") as content:  # noqa: PTH123
            return SimpleUploadedFile("file.csv", content.read())

    pair = f"source_code,target_code\n{aged.matching.source.items[0].code},{aged.matching.target.items[0].code}\n"
    return {
        "api:imports": lambda: {"file": SimpleUploadedFile("again.csv", as_csv(aged.history))},
        "api:rules_import": lambda: {"file": SimpleUploadedFile("rules.csv", as_csv(aged.history))},
        "review:import_rules": lambda: {"file": SimpleUploadedFile("rules.csv", as_csv(aged.history))},
        "api:match": lambda: {"source_file": file(COMPANY), "target_file": file(JOB_BOARD)},
        "api:taxonomy_file": lambda: {"file": file(COMPANY)},
        "api:matching_mapping": lambda: {"file": SimpleUploadedFile("pairs.csv", pair.encode())},
    }.get(name, dict)()


QUERIES = {
    "offers:list": ["", "origin={upload}&change=created", "q=boulanger&status=validated"],
    "api:offers": ["limit=1000", "origin={upload}"],
    "api:changes": ["limit=1000"],
    "api:category_search": ["q=pain"],
    "review:more": ["offer={offer}"],
    "review:same_title": ["offer={offer}"],
    "dashboard:compare": ["first={version}&second={next}"],
}


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def attempts(name, url, aged):
    numbers = {"upload": aged.upload.pk, "offer": aged.offer.pk, "version": aged.version.pk}
    for query in QUERIES.get(name, [""]):
        yield lambda client, query=query: client.get(f"{url}?{query.format(**numbers, next=aged.version.pk + 1)}")
    if files := forms(name, aged):
        yield lambda client: client.post(url, files)
    else:
        yield lambda client: client.post(url, payload(name, aged), "application/json")
    yield lambda client: client.patch(url, {}, "application/json")
    if name != "api:import":  # its page has just done the same, which takes long
        yield lambda client: client.delete(url)


def test_every_route_works(aged):
    refused, client = {}, Client()
    for name, route, wanted in routes():
        answers = []
        with undone():
            url = reverse(name, kwargs=arguments(name, route, wanted, aged))
            client.force_login(aged.people.admin)
            for attempt in attempts(name, url, aged):
                with undone():
                    response = attempt(client)
                    answers.append((response.status_code, response.getvalue()[:150]))
                    while run := Run.objects.claimable().exclude(kind__in=SLOW_RUNS).order_by("pk").first():
                        execute(run.pk)
                    assert not Run.objects.filter(state="failed").exists(), name
        assert max(answers)[0] < 500, name
        if min(answers)[0] >= 400 and name not in NOT_FOR_AN_ADMIN:
            refused[name] = [answer for answer in answers if answer[0] != 405]
        client.cookies.clear()
    assert not refused, f"Give these routes what they need, in `arguments`, `payload`, `forms` or QUERIES: {refused}"


@pytest.mark.parametrize(
    "name",
    sorted({name for name, app in get_commands().items() if app in APPS} - IN_PROCESSES - READ_NO_INSTALLATION),
)
def test_every_command_works(aged, name, tmp_path, monkeypatch):
    """A command that COMMANDS does not list is run with no argument."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO(PASSWORD))
    (tmp_path / "history.csv").write_bytes(as_csv(aged.history))
    for line in COMMANDS.get(name, [""]):
        call_command(name, *line.format(upload=aged.upload.pk).split())
        finish_runs()
    assert not Run.objects.exclude(state="done").exists()
    if name == "export":
        assert len((tmp_path / "b.jsonl").read_text().splitlines()) == Decision.objects.standing().count() > MANY


def test_it_is_backed_up_restored_and_served(aged, tmp_path):
    database = settings.DATABASES["default"]
    url = f"sqlite:///{database['NAME']}"
    if connection.vendor == "postgresql":
        url = f"postgres://{database['USER']}@{quote(database['HOST'], '')}:{database['PORT']}/{database['NAME']}"
    # On SQLite this test's transaction holds the write lock, which a backup does not need.
    Installation(tmp_path, DATABASE_URL=url).romulus("backup", "aged.zip")
    with Installation(tmp_path / "copy", WEB_CONCURRENCY="1", BULK_WORKERS="1") as copy:
        copy.romulus("restore", tmp_path / "aged.zip")
        assert copy.count("offers_offer") == Offer.objects.count()
        copy.port_of(copy.serve())
        copy.wait_for_workers(3)
        assert "Queue bulk: workers 1" in copy.romulus("status")


def test_a_new_edition_takes_every_validation_along(aged):
    activate_edition(store_edition(small_edition(version="newer")))
    Run.objects.filter(kind="train").update(params={"ranker": "paper", "objective": None})  # the quicker ranker
    finish_runs()
    assert Offer.objects.filter(status="validated").count() > MANY
    assert set(Run.objects.values_list("state", flat=True)) == {"done"}

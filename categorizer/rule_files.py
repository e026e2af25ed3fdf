"""Title rules read from a table and written to one."""

from collections.abc import Iterator, Mapping, Sequence
from operator import countOf
from typing import IO, Any, NamedTuple

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from categorizer import rules
from categorizer.rule_lists import TrackRecord, show_rules
from offers.models import TitleRule
from offers.reading import OfferFile, OfferRecord
from offers.reading.cells import plain_id
from offers.reading.mapping import ROME_CODE
from offers.reading.names import name_words
from offers.titles import title_key
from ontology.catalogue import active_catalogue
from romulus.answers import Row
from romulus.errors import UserError
from romulus.tables.columns import column_list, filled_values, find_chosen

FIELDS = ("title", "code", "source")
COLUMNS = ("title", "source", "code", "label", "rome4_code", "rule", "created_by", "created_at", *TrackRecord._fields)
NO_CATEGORY = "no_category"
MOST_RULES = 20_000
LISTED_PROBLEMS = 10
_SOURCE_NAMES = [name_words(name) for name in ("source", "origine", "provenance", "site", "job board")]


class Imported(NamedTuple):
    created: int
    replaced: int
    unchanged: int
    offers: int  # now filed under the created and replaced rules
    pending: int  # offers that a worker has yet to look at
    notes: list[str]

    def __str__(self) -> str:
        counts = _("Rules: %(created)d created, %(replaced)d replaced, %(unchanged)d unchanged.") % self._asdict()
        filed = ngettext("They filed %(offers)d offer.", "They filed %(offers)d offers.", self.offers)
        said = [counts, filed % self._asdict(), in_background(self.pending)]
        return " ".join(said).strip() if self.created or self.replaced else counts


def in_background(pending: int) -> str:
    said = ngettext("%(count)d more follows in the background.", "%(count)d more follow in the background.", pending)
    return said % {"count": pending} if pending else ""


def new_rule(title: str, code: str, job: str = "", source: str = "", **details: Any) -> TitleRule:
    """An unsaved rule, in the active edition. An empty `code` says that no category fits."""
    catalogue = active_catalogue()
    if (key := title_key(title)) is None:
        raise UserError(_("A rule needs a title."))
    if len(source) > TitleRule._meta.get_field("source").max_length:  # type: ignore[operator]
        raise UserError(_("Its source is too long."))
    # At the fine level, a rule that was exported at the other one is known by its job.
    if catalogue.fine and job in catalogue.labels and catalogue.parents.get(job) == code:
        code = job
    if (known := code and catalogue.resolve(code)) is None:
        raise UserError(_("%(code)s is not a category of the ontology in use.") % {"code": code[:20]})
    job = "".join(catalogue.jobs_meant([code], [job]))
    return TitleRule(
        title=title, title_key=key, source=source, code=known, job=job, edition_id=catalogue.edition_id, **details
    )


def import_rules(
    file: IO[bytes],
    user: User | None = None,
    chosen: Mapping[str, Sequence[str]] | None = None,
    header_row: int | None = None,
) -> Imported:
    """All of the file or none of it: half a set of rules would file offers under the wrong half."""
    chosen = dict(chosen or {})
    named = {field: chosen[name] for field, name in (("title", "title"), ("codes", "code")) if name in chosen}
    table = OfferFile(file, named, header_row=header_row, empty=_("The file holds no rule."))
    if "codes" not in named and _column(table, "rome4_code") and (column := _column(table, "code")):
        table.choose(named | {"codes": [column]})  # an export, where only some rules have a job
    if not table.mapping["codes"]:
        # Here, unlike in a file of offers, a column of codes can be nothing else, whatever its name.
        coded = [name for name in table.header if any(map(ROME_CODE.match, filled_values(table.table.sample, name)))]
        table.choose(named | {"codes": coded if len(coded) == 1 else []})
    if not table.mapping["title"] or not table.mapping["codes"]:
        message = _("A file of rules needs a column “title” and a column “code”. Its columns are: %(columns)s.")
        raise UserError(message % {"columns": column_list(table.table.columns)})
    wanted: dict[tuple[int, str], tuple[int, TitleRule]] = {}
    problems, catalogue = [], active_catalogue()
    dormant = {rule.scope: rule for rule in TitleRule.objects.kept() if rule.code_in(catalogue) is None}
    for count, record in enumerate(table, 1):
        if count > MOST_RULES:
            raise UserError(_("A file holds at most %(count)d rules.") % {"count": MOST_RULES})
        try:
            if not isinstance(record, OfferRecord):
                raise UserError(record.row.problem or _("A rule needs a title."))
            rule = _read_rule(record, table, chosen, user, dormant)
            number, first = wanted.setdefault(rule.scope, (record.row.number, rule))
            if (first.code, first.job) != (rule.code, rule.job):
                raise UserError(_("Row %(number)d gives the same title another category.") % {"number": number})
        except UserError as error:
            problems.append(_("Row %(number)d: %(reason)s") % {"number": record.row.number, "reason": error})
    if problems:
        said = ngettext(
            "Nothing was imported: mend %(count)d row.", "Nothing was imported: mend %(count)d rows.", len(problems)
        )
        raise UserError(" ".join([said % {"count": len(problems)}, *problems[:LISTED_PROBLEMS]]))
    counts, done = rules.keep(new := [rule for _number, rule in wanted.values() if rule.pk is None])
    counts["unchanged"] += len(wanted) - len(new)
    return Imported(**counts, offers=done.filed, pending=done.pending, notes=_notes(table, chosen))


def export_rules() -> Iterator[Row]:
    """The kept rules, as `import_rules` reads them back."""
    kept, last = TitleRule.objects.kept().select_related("created_by").order_by("pk"), 0
    while page := show_rules(list(kept.filter(pk__gt=last)[: rules.BATCH])):
        for row in page:
            shown = row | {"rule": row["id"], "code": row["code"] or NO_CATEGORY}
            yield {name: shown[name] for name in COLUMNS} | {"created_at": row["created_at"].isoformat()}
        last = page[-1]["id"]


def _column(table: OfferFile, name: str) -> str | None:
    return next((column for column in table.header if name_words(column) == name_words(name)), None)


def _source_column(table: OfferFile, chosen: Mapping[str, Sequence[str]]) -> list[str]:
    if "source" in chosen:
        return find_chosen({"source": chosen["source"]}, table.table.columns)["source"][:1]
    return [name for name in table.table.columns if name_words(name) in _SOURCE_NAMES][:1]


def _notes(table: OfferFile, chosen: Mapping[str, Sequence[str]]) -> list[str]:
    """A column of sources that goes unread would widen every rule, so what was left out is named."""
    read = {*table.mapping["title"], *table.mapping["codes"], *_source_column(table, chosen), *COLUMNS}
    unread = [name for name in table.table.columns if name not in read]
    said = [_("Columns that were not read: %(columns)s.") % {"columns": column_list(unread)}] if unread else []
    return [*table.table.notes, *said]


def _read_rule(
    record: OfferRecord,
    table: OfferFile,
    chosen: Mapping[str, Sequence[str]],
    user: User | None,
    dormant: Mapping[tuple[int, str], TitleRule],
) -> TitleRule:
    """A new rule, or the dormant one that the row repeats."""
    cells = record.row.cells
    source = "".join(plain_id(cells.get(name, "")) for name in _source_column(table, chosen))
    if not record.codes:
        raise UserError(_("It has no code. For “No category fits”, write %(word)s.") % {"word": NO_CATEGORY})
    if len(record.codes) > 1:
        raise UserError(_("A rule gives one category."))
    code = "" if record.codes[0].lower() == NO_CATEGORY else record.codes[0]
    column = _column(table, "rome4_code")
    job = plain_id(cells.get(column, "")).upper() if column else ""
    if column:  # as in an export, whose codes may be another edition's
        old = dormant.get((title_key(record.text.title) or 0, source.casefold()))
        if old and (old.code, old.rome4_code) == (code.upper(), job):
            return old
        catalogue = active_catalogue()
        if catalogue.fine and job not in catalogue.labels and countOf(catalogue.parents.values(), code.upper()) > 1:
            raise UserError(_("%(code)s covers several jobs: give one in the column “rome4_code”.") % {"code": code})
    return new_rule(record.text.title, code, job, source, created_by=user)

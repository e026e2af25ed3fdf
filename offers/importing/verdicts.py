"""The codes of a validated import, checked against the ontology and entered in Γ."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from offers.models import Decision, Import, Offer
from offers.models.decision import MAX_CODES
from offers.reading import OfferRecord
from offers.reading.cells import plain_id, rome_codes
from offers.records import OfferText
from offers.signals import decisions_recorded
from offers.standing import DECIDED_FIELDS, find_decisions, group_decisions, settle
from ontology.catalogue import Catalogue

NOT_DECIDED = {Offer.Status.AUTO, Offer.Status.REVIEW, Offer.Status.PENDING, Offer.Status.FAILED}
_RULE = re.compile(r"rule \d+")


class Verdict(NamedTuple):
    codes: tuple[str, ...] | None  # None: the row validates nothing; empty: no category fits
    warning: str = ""
    unknown: tuple[str, ...] = ()
    decided_by: str = ""
    decided_at: datetime | None = None
    fair: bool = False
    jobs: tuple[str, ...] = ()  # ROME 4.0 codes, within folded `codes`


def is_own_export(columns: Collection[str]) -> bool:
    """Romulus's exports also carry each offer's source, and who decided it and when."""
    return {"source", "decision", "validated_codes"} <= set(columns)


def holds_answers(columns: Collection[str]) -> bool:
    """Whether Romulus wrote this file. People then chose its validated rows, so they are no fair sample."""
    return is_own_export(columns) or "romulus_code" in columns


def read_verdict(record: OfferRecord, catalogue: Catalogue) -> Verdict:
    cells = record.row.cells
    if cells.get("decision") == Offer.Status.NO_CATEGORY and _RULE.fullmatch(cells.get("decided_by", "")):
        return Verdict(None, _("Its code was left out: it is a rule's, not a person's."))
    if cells.get("decision") in NOT_DECIDED or _is_untouched_answer(record, catalogue):
        return Verdict(None, _("Its code was left out: it is the model's, not a person's."))
    if not is_own_export(cells):
        return _checked(
            record.codes, catalogue, rome_codes(cells.get("rome4_code") or cells.get("romulus_rome4_code", ""))
        )
    if cells.get("text_changed") == "true":
        return Verdict(None, _("Its code was left out: it was given to an earlier text."))
    codes, jobs = rome_codes(cells["validated_codes"]), rome_codes(cells.get("validated_jobs", ""))
    if catalogue.fine:
        # The file may come from a folded edition, where the same code means a family.
        folded = {catalogue.parents.get(job): job for job in jobs}
        codes = [code if code in jobs else folded.get(code, code) for code in codes]
    verdict = Verdict(()) if cells["decision"] == Offer.Status.NO_CATEGORY else _checked(codes, catalogue, jobs)
    with suppress(ValueError):
        moment = datetime.fromisoformat(cells.get("decided_at", ""))
        verdict = verdict._replace(decided_at=moment if timezone.is_aware(moment) else timezone.make_aware(moment))
    return verdict._replace(decided_by=plain_id(cells.get("decided_by", ""))[:150], fair=cells.get("fair") == "true")


def enter_verdicts(
    judged: Sequence[tuple[Offer, OfferText, Verdict]], upload: Import, catalogue: Catalogue
) -> tuple[set[int], set[int]]:
    """Decide locked, distinct offers. Returns the ids of those decided, and of those where a person's word stands."""
    shared = group_decisions({offer.group for offer, _text, _verdict in judged})
    decided, overruled = [], set()
    for offer, text, verdict in judged:
        standing = offer.answer
        if (reposts := shared.get(offer.group)) and reposts.by_person and reposts.offer_id != offer.pk:
            standing = standing if standing and standing.by_person else reposts
        if standing and (standing.by_person or standing.offer_id == offer.pk):
            same_jobs = standing.by_person or set(verdict.jobs) <= set(standing.rome4_codes)
            if same_jobs and standing.codes_in(catalogue) == verdict.codes:
                continue
            # Loading an old file again must not undo the corrections made since.
            if standing.by_person:
                overruled.add(offer.pk)
                continue
        decision = Decision(
            offer_id=offer.pk,
            kind=Decision.Kind.IMPORT,
            codes=verdict.codes,
            jobs=verdict.jobs,
            edition_id=catalogue.edition_id,
            judged=text,
            group=offer.group,
            supersedes=offer.decision,
            user_id=upload.created_by_id,
            author=verdict.decided_by,
            source_import=upload,
            created_at=verdict.decided_at or timezone.now(),
        )
        offer.audit |= verdict.fair
        decided.append((offer, decision))
    Decision.objects.bulk_create(decision for _offer, decision in decided)
    for offer, decision in decided:
        offer.decision, offer.text_changed = decision, False
    _save([offer for offer, _decision in decided], catalogue)
    _share_with_reposts({offer.group for offer, _decision in decided}, catalogue)
    decisions_recorded.send(Decision, decisions=[decision for _offer, decision in decided])
    return {offer.pk for offer, _decision in decided}, overruled


def _is_untouched_answer(record: OfferRecord, catalogue: Catalogue) -> bool:
    """In a recruiter's download, a code that a person changed stands beside the name of another category."""
    cells = record.row.cells
    if not record.codes or cells.get("romulus_decision") == Offer.Status.VALIDATED:
        return False
    if record.codes != tuple(rome_codes(cells.get("romulus_code", ""))):
        return False
    label, chosen = cells.get("romulus_label"), catalogue.resolve(record.codes[0]) or ""
    return label != "" and (label == catalogue.labels.get(chosen) or label not in catalogue.labels.values())


def _checked(written: Sequence[str], catalogue: Catalogue, jobs: Sequence[str] = ()) -> Verdict:
    resolved = {code: catalogue.resolve(code) for code in written}
    codes = tuple(dict.fromkeys(filter(None, resolved.values())))
    if unknown := tuple(code[:40] for code, known in resolved.items() if not known):
        warning = _("Unknown code: %(codes)s.") % {"codes": ", ".join(unknown[:10])}
    elif len(codes) > MAX_CODES:
        warning = _("Only its first %(count)d codes were kept.") % {"count": MAX_CODES}
    else:
        warning = ""
    return Verdict(codes[:MAX_CODES] or None, warning, unknown, jobs=tuple(catalogue.jobs_meant(written, jobs)))


def _share_with_reposts(groups: Collection[int], catalogue: Catalogue) -> None:
    """With those that have no decision of their own on their text."""
    inheriting = Q(decision=None) | Q(text_changed=True) | ~Q(decision__offer=F("pk"))
    ids = list(Offer.objects.filter(inheriting, group__in=groups).values_list("pk", flat=True))
    followers = list(Offer.objects.filter(pk__in=ids).locked())
    find_decisions(followers)
    _save(followers, catalogue)


def _save(offers: Sequence[Offer], catalogue: Catalogue) -> None:
    for offer in offers:
        settle(offer, catalogue)
    Offer.objects.save_all(offers, ["audit", *DECIDED_FIELDS])

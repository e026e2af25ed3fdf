"""Two people import, decide, undo and delete in any order, and Romulus agrees with a plain model of the rules."""

from dataclasses import dataclass, field

from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from offers.decisions import undo_decision
from offers.deletion import consequences, delete_import
from offers.exports import export_own_file
from offers.models import Decision, Offer, StoredText
from tests.factories import JOBS, finish_runs, record_decision
from tests.offers.files import counts, imported, row

# A job stands for its text, whose right answer it is. Offers with the same text are reposts of each other.
jobs = st.sampled_from(["D1102", "F1703", "J1506"])
codes = st.sampled_from(["D1104", "M1203"])
people = st.sampled_from("AB")
files = st.dictionaries(st.sampled_from("123"), st.tuples(jobs, codes), min_size=1)
picks = st.integers(0, 11)


@dataclass(eq=False)
class Answer:
    """A person's decision or, with an `offer`, a validation that lasts while one of `imports` does."""

    job: str
    code: str
    offer: tuple | None = None
    imports: list = field(default_factory=list)
    pk: int | None = None


@dataclass(eq=False)
class File:
    upload: object
    source: str
    rows: dict  # by id: its job, and the code beside it


class Histories(RuleBasedStateMachine):
    def __init__(self, person):
        super().__init__()
        self.person, self.files, self.answers = person, [], []
        self.transaction = transaction.atomic()
        self.transaction.__enter__()

    def teardown(self):
        transaction.set_rollback(True)
        self.transaction.__exit__(None, None, None)

    def offers(self):
        """Each stands as its latest surviving row says."""
        return {(file.source, own_id): job for file in self.files for own_id, (job, _) in file.rows.items()}

    def answer(self, offer, job):
        """The latest person on this text; else the offer's own latest validation; else that of a repost."""
        about = [answer for answer in self.answers if answer.job == job]
        choices = [a for a in about if not a.offer] or [a for a in about if a.offer == offer] or about
        return choices[-1] if choices else None

    @rule(who=people, source=st.sampled_from(["apec", "indeed"]), rows=files, validated=st.booleans())
    def import_file(self, who, source, rows, validated):
        before, file = self.offers(), File(None, source, rows)
        expected = {"created": 0, "updated": 0, "unchanged": 0}
        for own_id, (job, code) in rows.items():
            offer = source, own_id
            changed, standing = before.get(offer) != job, self.answer(offer, job)
            if validated and (standing is None or standing.offer):
                if not standing or (standing.offer, standing.code) != (offer, code):
                    self.answers.append(standing := Answer(job, code, offer))
                    changed = True
                standing.imports.append(file)
            expected["created" if offer not in before else "updated" if changed else "unchanged"] += 1
        cells = [row(own_id, JOBS[job], code=code) for own_id, (job, code) in rows.items()]
        file.upload = imported(cells, source=source, validated=validated, user=self.person("admin", who))
        assert counts(file.upload) == (*expected.values(), 0)
        self.files.append(file)

    @precondition(lambda self: self.files)
    @rule(who=people, pick=picks, validated=st.booleans())
    def import_again(self, who, pick, validated):
        file = self.files[pick % len(self.files)]
        self.import_file(who, file.source, file.rows, validated)

    @precondition(lambda self: self.files)
    @rule(who=people, pick=picks, code=codes)
    def decide(self, who, pick, code):
        offers = sorted(self.offers().items())
        (source, own_id), job = offers[pick % len(offers)]
        offer = Offer.objects.get(source=source, external_id=own_id)
        self.answers.append(Answer(job, code, pk=record_decision(offer.pk, [code], user=self.person("admin", who)).pk))

    def undoable(self):
        standing = (self.answer(offer, job) for offer, job in sorted(self.offers().items()))
        return [answer for answer in standing if answer and not answer.offer]

    @precondition(undoable)
    @rule(pick=picks)
    def undo(self, pick):
        answer = self.undoable()[pick % len(self.undoable())]
        decision = Decision.objects.get(pk=answer.pk)
        undo_decision(decision, user=decision.user)
        self.answers.remove(answer)

    @precondition(lambda self: self.files)
    @rule(pick=picks)
    def delete(self, pick):
        before, file = self.offers(), self.files.pop(pick % len(self.files))
        announced, after = consequences(file.upload), self.offers()
        delete_import(file.upload)
        finish_runs()
        held = {job for other in self.files for job, _ in other.rows.values()}
        gone = [a for a in self.answers if a.job not in held or (a.offer and not set(a.imports) & set(self.files))]
        self.answers = [answer for answer in self.answers if answer not in gone]
        assert announced.offers == len(before) - len(after) == len(file.rows) - announced.kept
        assert announced.reverted == sum(job != before[offer] for offer, job in after.items())
        assert announced.validations == sum(bool(answer.offer) for answer in gone)
        assert announced.decisions == sum(not answer.offer for answer in gone)

    @invariant()
    def every_import_exports_its_own_rows_with_the_answers_for_their_text(self):
        for file in self.files:
            exported = list(export_own_file(file.upload).rows)
            assert sum(counts(file.upload)) == len(exported)
            for found, (own_id, (job, code)) in zip(exported, file.rows.items(), strict=True):
                answer = self.answer((file.source, own_id), job)
                assert found.items() >= row(own_id, JOBS[job], code=code).items()
                assert found["romulus_code"] == (answer.code if answer else job)
                assert found["romulus_decision"] in (("validated",) if answer else ("auto", "review"))

    @invariant()
    def nothing_is_stored_but_what_a_row_holds(self):
        stored = {(offer.source, offer.external_id): offer.text for offer in Offer.objects.with_text()}
        assert stored == {offer: JOBS[job] for offer, job in self.offers().items()}
        held = {JOBS[job] for file in self.files for job, _ in file.rows.values()}
        assert sorted(body.text for body in StoredText.objects.all()) == sorted(held)
        assert {decision.text for decision in Decision.objects.exclude(kind="undo")} <= held
        assert Decision.objects.not_undone().count() == len(self.answers)


def test_any_history_of_two_people_follows_the_rules(edition, person):
    histories = settings().max_examples // 5
    chosen = settings(max_examples=histories, stateful_step_count=20, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(lambda: Histories(person), settings=chosen)

"""What the review routes take and give."""

from rest_framework import serializers

from categorizer.api.explanations import ExplainedSuggestionSerializer
from offers.models.decision import MAX_CODES
from review.actions import MAX_COMMENT
from review.candidates import Order
from review.queue import COUNTED
from romulus.api.serializers import IdField

MAX_CLAIM = 20
MAX_SECONDS = 24 * 3600


class ClaimSerializer(serializers.Serializer):
    count = serializers.IntegerField(min_value=1, max_value=MAX_CLAIM, default=1)
    order = serializers.ChoiceField(Order.values, default=Order.OLDEST.value)
    origin = IdField(required=False, help_text="Only offers of this import.")
    domain = serializers.RegexField(r"^[A-Z]([0-9]{2})?$", required=False, help_text="Such as `D` or `D11`.")
    holding = serializers.ListField(
        child=IdField(),
        max_length=MAX_CLAIM,
        default=list,
        help_text="Offers that you still work on. Their leases are renewed, and you get others.",
    )


class ClaimedOfferSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    description = serializers.CharField()
    profile = serializers.CharField()
    company_description = serializers.CharField()
    text_hash = serializers.CharField(help_text="Send it back with the decision.")
    correctness = serializers.FloatField(allow_null=True, help_text="Null on audits and on a share of other offers.")
    suggestions = ExplainedSuggestionSerializer(many=True)
    lease_expires_at = serializers.DateTimeField()


class BacklogSerializer(serializers.Serializer):
    waiting = serializers.IntegerField(help_text=f"Counted up to {COUNTED}.")
    with_colleagues = serializers.IntegerField()
    skipped = serializers.IntegerField()


class ClaimedSerializer(serializers.Serializer):
    offers = ClaimedOfferSerializer(many=True)
    backlog = BacklogSerializer(allow_null=True, help_text="When you get fewer than you asked for: where the rest are.")


class ActionSerializer(serializers.Serializer):
    offer = IdField()
    token = serializers.UUIDField(required=False, help_text="Choose one, and a retry records nothing twice.")


class SameTitleSerializer(serializers.Serializer):
    keep = serializers.BooleanField(default=False, help_text="As a rule, for later offers too.")
    own_source = serializers.BooleanField(default=False, help_text="Only for offers of this one's source.")


class DecisionSerializer(ActionSerializer):
    same_title = SameTitleSerializer(required=False, help_text="Also file the waiting offers that have this title.")
    codes = serializers.ListField(
        child=serializers.CharField(max_length=10),
        max_length=MAX_CODES,
        help_text="The primary category first. An empty list means that no category fits.",
    )
    jobs = serializers.ListField(
        child=serializers.CharField(max_length=10),
        max_length=MAX_CODES,
        default=list,
        help_text="The ROME 4.0 job within each of `codes`. By default, the one that was suggested with it.",
    )
    text_hash = serializers.CharField(max_length=32, required=False, help_text="Refuse if the text has changed.")
    seconds = serializers.FloatField(min_value=0, max_value=MAX_SECONDS, required=False)
    replaces = IdField(required=False, help_text="The `decision_id` that this one corrects.")


class FlagSerializer(ActionSerializer):
    comment = serializers.CharField(max_length=MAX_COMMENT)


class UndoTokenSerializer(serializers.Serializer):
    token = serializers.UUIDField(help_text="Names the action, to undo it.")


class AppliedSerializer(serializers.Serializer):
    filed = serializers.IntegerField(help_text="Other offers that have left the queue.")
    left = serializers.IntegerField(help_text="Those with this title that a person must still decide.")
    rule = serializers.IntegerField(allow_null=True, help_text="The kept rule.")
    refusal = serializers.CharField(help_text="Why no rule follows this decision; usually empty.")


class ReceiptSerializer(UndoTokenSerializer):
    same_title = AppliedSerializer()
    codes = serializers.ListField(child=serializers.CharField())
    correctness = serializers.FloatField(allow_null=True)
    decision_id = serializers.IntegerField(allow_null=True)
    second_opinion = serializers.BooleanField(help_text="A colleague's decision stands, and yours is kept beside it.")


class UndoneSerializer(serializers.Serializer):
    offer = serializers.IntegerField(allow_null=True, help_text="Null when there was nothing to undo.")

"""The shapes of what the screens post."""

from rest_framework import serializers as fields
from rest_framework.serializers import Serializer

from review.bulk import BATCH
from review.selection import Order
from romulus.api.fields import IdField

MAX_HELD = 1000


class Holding(Serializer):
    holding = fields.ListField(child=IdField(), max_length=MAX_HELD)


class Renewal(Holding):
    leaving = fields.BooleanField(default=False)


class Claim(Holding):
    count = fields.IntegerField(min_value=0, max_value=2)
    order = fields.ChoiceField(Order.values, default=Order.OLDEST)
    origin = IdField(allow_null=True)
    domain = fields.CharField(max_length=3, allow_blank=True)


class Action(Serializer):
    token = fields.UUIDField()
    offer = IdField()


class Answer(Action):
    codes = fields.ListField(child=fields.CharField(), max_length=10)
    text_hash = fields.CharField()
    seconds = fields.FloatField(min_value=0, max_value=10**9)
    replaces = IdField(allow_null=True)


class Comment(Action):
    comment = fields.CharField()


class Undo(Serializer):
    undone = fields.ListField(child=fields.UUIDField(), max_length=BATCH)


class Category(Serializer):
    code = fields.CharField(allow_blank=True)


class Tick(Serializer):
    offer = IdField()
    text_hash = fields.CharField()
    ticked = fields.BooleanField()


class Batch(Serializer):
    token = fields.UUIDField()
    code = fields.CharField()
    ticks = fields.ListField(child=Tick(), min_length=1, max_length=BATCH)
    seconds = fields.FloatField(min_value=0, max_value=10**9)

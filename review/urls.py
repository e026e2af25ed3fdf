"""Routes of the review pages."""

from django.urls import path

from review.views import bulk, quality, rules, screen

app_name = "review"
urlpatterns = [
    path("review/", screen.screen, name="screen"),
    path("review/offers/<int:pk>/", screen.offer, name="offer"),
    path("review/more/", screen.more, name="more"),
    path("review/same-title/", screen.others, name="same_title"),
    path("review/claim/", screen.claim, name="claim"),
    path("review/renew/", screen.renew, name="renew"),
    path("review/unskip/", screen.unskip, name="unskip"),
    path("review/decide/", screen.decide, name="decide"),
    path("review/skip/", screen.skip, name="skip"),
    path("review/flag/", screen.flag, name="flag"),
    path("review/undo/", screen.undo, name="undo"),
    path("review/bulk/", bulk.page, name="bulk"),
    path("review/bulk/batch/", bulk.batch, name="batch"),
    path("review/bulk/confirm/", bulk.confirm, name="confirm"),
    path("review/bulk/undo/", bulk.undo, name="undo_batch"),
    path("review/history/", quality.history, name="history"),
    path("review/disputes/", quality.disputes, name="disputes"),
    path("review/flags/<int:pk>/dismiss/", quality.dismiss_flag, name="dismiss_flag"),
    path("review/suspects/", quality.suspects, name="suspects"),
    path("review/rules/", rules.page, name="rules"),
    path("review/rules/import/", rules.upload, name="import_rules"),
    path("review/rules/export/", rules.export, name="export_rules"),
    path("review/rules/<int:pk>/withdraw/", rules.withdraw, name="withdraw_rule"),
    path("review/team/", quality.team, name="team"),
]

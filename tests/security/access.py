"""Who may open each route, by name. Admins have every role. `name/METHOD` sets one method apart."""

PUBLIC = """
    login set_language choose_password health readiness
"""
# Open without signing in, but to nobody who lacks the link.
BY_LINK = """
    first_admin
"""
ANY_ROLE = """
    home logout account revoke_token
    ontology:browse ontology:search ontology:tree ontology:category
    offers:list offers:detail categorizer:try
    api:docs api:schema api:me api:no_such_route
    api:categories api:category_search api:category api:edition api:offers api:offer
    api:categorize api:categorize_batch api:romeo api:match
"""
RECRUITER = """
    offers:imports offers:import offers:columns offers:own_file offers:rejected_rows offers:delete_import
    offers:export offers:delete offers:retry_import
    offers:prepared offers:prepared_file api:prepared_export api:prepared_file
    api:offers/POST api:offer/DELETE api:offer_batch api:changes api:offers_export
    api:imports api:import api:rejected_rows api:import_export api:retry_import api:close_offer api:counts
"""
ANNOTATOR = """
    review:screen review:offer review:more review:claim review:renew review:unskip review:decide review:skip
    review:flag review:undo review:bulk review:batch review:confirm review:undo_batch review:history
    review:same_title review:rules review:withdraw_rule
    matching:list matching:taxonomies matching:add_rome matching:delete_taxonomy matching:screen matching:standing
    matching:precedents matching:search matching:hold matching:decide matching:undo matching:delete matching:export
    matching:scoring matching:imports matching:import matching:undo_import api:matching_imports api:matching_import
    api:claim api:decide api:skip api:flag api:undo
    api:taxonomies api:taxonomy_file api:rome_taxonomy api:taxonomy api:matchings api:matching api:matching_leaves
    api:matching_export api:matching_mapping api:matching_decisions api:matching_decision
"""
ADMIN = """
    people person password_link metrics offers:validations
    review:disputes review:dismiss_flag review:suspects review:team matching:threshold matching:policy
    dashboard:home dashboard:threshold dashboard:quality dashboard:confusion dashboard:activity dashboard:models
    dashboard:train dashboard:progress dashboard:compare dashboard:activate dashboard:control dashboard:recall
    dashboard:add_rule dashboard:remove_rule dashboard:mark_import dashboard:editions dashboard:counts
    review:import_rules review:export_rules api:rules api:rule api:rules_import api:rules_export
    api:validations_export api:threshold api:recalls api:statistics
    api:models api:model api:activate_model api:trainings api:training
"""
ALLOWED = {
    name: callers
    for names, callers in (
        (PUBLIC, {"nobody", "recruiter", "annotator", "admin"}),
        (BY_LINK, set()),
        (ANY_ROLE, {"recruiter", "annotator", "admin"}),
        (RECRUITER, {"recruiter", "admin"}),
        (ANNOTATOR, {"annotator", "admin"}),
        (ADMIN, {"admin"}),
    )
    for name in names.split()
}

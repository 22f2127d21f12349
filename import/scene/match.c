// The section `match`.
#include "navfolk/combat.h"
#include "scene/traits.h"

#define MAX_SCORE 1e9

nfk_status nf_scene_read_match(Scene *scene, Field match) {
    static const char *const keys[] = {"respawn", "score", "friendly_fire", NULL};
    if (!match.node) return NFK_OK;
    TRY(nf_field_record(match, keys, NULL));
    nfk_rules_def rules;
    TRY(nf_scene_blame(scene, match, nfk_world_get_rules(scene->world, &rules, sizeof rules)));
    TRY(nf_field_number(nf_field_get(match, "respawn"), 0, MAX_SECONDS, &rules.respawn));
    TRY(nf_field_number(nf_field_get(match, "score"), 0, MAX_SCORE, &rules.winning_score));
    TRY(nf_field_flag(nf_field_get(match, "friendly_fire"), &rules.friendly_fire));
    return nf_scene_blame(scene, match, nfk_world_set_rules(scene->world, &rules));
}

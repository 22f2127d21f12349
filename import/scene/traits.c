#include "scene/traits.h"

#include "navfolk/brain.h"
#include "navfolk/combat.h"
#include "navfolk/sense.h"
#include "scene/classes.h"
#include "text/suggestion.h"

#define USUAL_RANGE 15 // metres, of sight or a weapon that gives none
#define MAX_HEALTH 1e9
#define MAX_BODY_LENGTH 100 // metres

const char *const nf_scene_trait_keys[] = {"radius",
                                           "height",
                                           "speed",
                                           "acceleration",
                                           "turn_rate",
                                           "stop_distance",
                                           "priority",
                                           "or_nearest",
                                           "avoids",
                                           "takes_turns",
                                           "yields_to_enemies",
                                           "mover",
                                           "team",
                                           "health",
                                           "class",
                                           "captures",
                                           "conspicuous",
                                           "visibility",
                                           "footsteps",
                                           "hearing",
                                           "alert_range",
                                           "sight",
                                           "weapon",
                                           "brain",
                                           "patrol",
                                           "variables",
                                           "costs",
                                           "crouch",
                                           "squad",
                                           "detail",
                                           NULL};

static nfk_status read_gait(const Scene *scene, Field map, nfk_agent_def *def) {
    static const char *const movers[] = {
        [NFK_MOVER_NAVFOLK] = "navfolk", [NFK_MOVER_HOST] = "host", [NFK_MOVER_PLAYER] = "player", NULL};
    Field speed = nf_field_get(map, "speed");
    TRY(nf_field_speed(speed, &def->speed));
    if (speed.node) def->speed *= scene->metre;
    TRY(nf_scene_read_length(scene, nf_field_get(map, "radius"), 0, NFK_MAX_RADIUS, &def->radius));
    TRY(nf_scene_read_length(scene, nf_field_get(map, "height"), 0.01, MAX_BODY_LENGTH, &def->height));
    TRY(nf_scene_read_length(scene, nf_field_get(map, "acceleration"), 0, 100000, &def->acceleration));
    TRY(nf_scene_read_length(scene, nf_field_get(map, "stop_distance"), 0, 1000, &def->stop_distance));
    TRY(nf_field_angle(nf_field_get(map, "turn_rate"), 1, 36000, &def->turn_rate));
    TRY(nf_field_integer(nf_field_get(map, "priority"), -1000, 1000, &def->priority));
    TRY(nf_field_flag(nf_field_get(map, "or_nearest"), &def->or_nearest));
    TRY(nf_field_flag(nf_field_get(map, "avoids"), &def->avoids));
    TRY(nf_field_flag(nf_field_get(map, "takes_turns"), &def->takes_turns));
    TRY(nf_field_flag(nf_field_get(map, "yields_to_enemies"), &def->yields_to_enemies));
    return nf_field_choice(nf_field_get(map, "mover"), movers, &def->mover);
}

nfk_status nf_scene_read_detail(Field field, uint32_t *detail) {
    static const char *const details[] = {"auto", "full", "low", NULL};
    return nf_field_choice(field, details, detail);
}

nfk_status nf_scene_read_team(Field field, uint32_t *team) {
    int32_t number = (int32_t)*team;
    TRY(nf_field_integer(field, 0, NFK_MAX_TEAM, &number));
    *team = (uint32_t)number;
    return NFK_OK;
}

nfk_status nf_scene_read_teams(Field field, uint64_t *teams) {
    if (nf_field_is(field, NODE_TEXT)) {
        *teams = NFK_ALL_TEAMS;
        if (strcmp(field.node->text, "all") == 0) return NFK_OK;
        return FAIL_FIELD(field, "%s must be \"all\" or a list of teams, such as [1, 2]", field.name);
    }
    TRY(nf_field_list(field));
    if (field.node) *teams = 0;
    for (uint32_t i = 0; i < nf_field_count(field); i++) {
        uint32_t team = 0;
        TRY(nf_scene_read_team(nf_field_item(field, i, "a team"), &team));
        *teams |= (uint64_t)1 << team;
    }
    return NFK_OK;
}

static nfk_status read_unit(const Scene *scene, Field map, nfk_agent_def *def) {
    TRY(nf_scene_read_team(nf_field_get(map, "team"), &def->team));
    TRY(nf_field_number(nf_field_get(map, "health"), 0.001, MAX_HEALTH, &def->health));
    TRY(nf_scene_read_class(scene, nf_field_get(map, "class"), &def->unit_class));
    return nf_field_flag(nf_field_get(map, "captures"), &def->captures);
}

static nfk_status read_range(const Scene *scene, Field field, double *range) {
    return nf_scene_read_length(scene, field, 0, NFK_MAX_SENSE_RANGE, range);
}

static nfk_status read_sight(const Scene *scene, Field sight, nfk_agent_def *def) {
    static const char *const keys[] = {"range", "fov", "eye_height", "notice", "fade", "memory", NULL};
    if (!sight.node) return NFK_OK;
    TRY(nf_field_record(sight, keys, NULL));
    if (def->sight_range == 0) def->sight_range = USUAL_RANGE * scene->metre;
    TRY(read_range(scene, nf_field_get(sight, "range"), &def->sight_range));
    TRY(nf_field_angle(nf_field_get(sight, "fov"), 0, 360, &def->sight_fov));
    TRY(nf_scene_read_length(scene, nf_field_get(sight, "eye_height"), 0, MAX_BODY_LENGTH, &def->eye_height));
    TRY(nf_field_number(nf_field_get(sight, "notice"), 0, MAX_SECONDS, &def->notice_seconds));
    TRY(nf_field_number(nf_field_get(sight, "fade"), 0, MAX_SECONDS, &def->fade_seconds));
    return nf_field_number(nf_field_get(sight, "memory"), 0, MAX_SECONDS, &def->memory_seconds);
}

static nfk_status read_senses(const Scene *scene, Field map, nfk_agent_def *def) {
    TRY(nf_field_flag(nf_field_get(map, "conspicuous"), &def->conspicuous));
    TRY(nf_field_number(nf_field_get(map, "visibility"), 0, 1, &def->visibility));
    TRY(read_range(scene, nf_field_get(map, "footsteps"), &def->footstep_range));
    TRY(nf_field_number(nf_field_get(map, "hearing"), 0, 10, &def->hearing));
    TRY(read_range(scene, nf_field_get(map, "alert_range"), &def->alert_range));
    return read_sight(scene, nf_field_get(map, "sight"), def);
}

static nfk_status read_damage(Field damage, nfk_agent_def *def) {
    if (!damage.node) return NFK_OK;
    def->weapon_most_damage = 0;
    if (!nf_field_is(damage, NODE_LIST)) return nf_field_number(damage, 0, MAX_HEALTH, &def->weapon_damage);
    if (nf_field_count(damage) != 2) return FAIL_FIELD(damage, "damage must be a number or [least, most]");
    TRY(nf_field_number(nf_field_item(damage, 0, "the least damage"), 0, MAX_HEALTH, &def->weapon_damage));
    Field most = nf_field_item(damage, 1, "the most damage");
    return nf_field_number(most, def->weapon_damage, MAX_HEALTH, &def->weapon_most_damage);
}

static nfk_status read_muzzle(const Scene *scene, Field muzzle, nfk_agent_def *def) {
    static const char *const keys[] = {"forward", "right", "height", NULL};
    const double most = MAX_BODY_LENGTH;
    TRY(nf_field_record(muzzle, keys, NULL));
    TRY(nf_scene_read_length(scene, nf_field_get(muzzle, "forward"), -most, most, &def->muzzle_forward));
    TRY(nf_scene_read_length(scene, nf_field_get(muzzle, "right"), -most, most, &def->muzzle_right));
    return nf_scene_read_length(scene, nf_field_get(muzzle, "height"), 0, most, &def->muzzle_height);
}

static nfk_status read_lead(Field lead, double *share) {
    if (!nf_field_is_flag(lead)) return nf_field_number(lead, 0, 1, share);
    uint32_t leads = 0;
    TRY(nf_field_flag(lead, &leads));
    *share = leads;
    return NFK_OK;
}

static nfk_status read_crouch(Field crouch, nfk_agent_def *def) {
    static const char *const keys[] = {"height", "speed", NULL};
    if (nf_field_is_flag(crouch))
        return FAIL_FIELD(crouch, "crouch holds a height and a speed; did you mean an agent's \"crouched\"?");
    TRY(nf_field_record(crouch, keys, NULL));
    TRY(nf_field_number(nf_field_get(crouch, "height"), 0.05, 0.95, &def->crouch_height));
    return nf_field_number(nf_field_get(crouch, "speed"), 0.05, 1, &def->crouch_speed);
}

static nfk_status read_weapon(const Scene *scene, Field weapon, nfk_agent_def *def) {
    static const char *const keys[] = {"range", "interval",         "wind_up",       "damage", "spread",
                                       "noise", "projectile_speed", "muzzle",        "hurts",  "host_release",
                                       "lead",  "splash",           "passes_allies", NULL};
    if (!weapon.node) return NFK_OK;
    TRY(nf_field_record(weapon, keys, NULL));
    if (def->weapon_range == 0) def->weapon_range = USUAL_RANGE * scene->metre;
    TRY(read_range(scene, nf_field_get(weapon, "range"), &def->weapon_range));
    TRY(nf_field_number(nf_field_get(weapon, "interval"), 0, MAX_SECONDS, &def->weapon_interval));
    TRY(nf_field_number(nf_field_get(weapon, "wind_up"), 0, MAX_SECONDS, &def->weapon_wind_up));
    TRY(read_damage(nf_field_get(weapon, "damage"), def));
    TRY(nf_field_angle(nf_field_get(weapon, "spread"), 0, 90, &def->weapon_spread));
    TRY(read_range(scene, nf_field_get(weapon, "noise"), &def->weapon_noise_range));
    Field speed = nf_field_get(weapon, "projectile_speed");
    TRY(nf_field_speed(speed, &def->projectile_speed));
    if (speed.node) def->projectile_speed *= scene->metre;
    TRY(read_muzzle(scene, nf_field_get(weapon, "muzzle"), def));
    TRY(nf_scene_read_class_set(scene, nf_field_get(weapon, "hurts"), &def->weapon_hurts));
    TRY(read_lead(nf_field_get(weapon, "lead"), &def->weapon_lead));
    TRY(read_range(scene, nf_field_get(weapon, "splash"), &def->weapon_splash));
    TRY(nf_field_flag(nf_field_get(weapon, "passes_allies"), &def->weapon_passes_allies));
    return nf_field_flag(nf_field_get(weapon, "host_release"), &def->host_release);
}

static nfk_status read_brain(const Scene *scene, Field brain, nfk_agent_def *def) {
    if (!brain.node) return NFK_OK;
    TRY(nf_field_name(brain, &def->brain));
    if (nfk_brain_get(scene->world, def->brain, NULL, 0, sizeof(nfk_brain_line)) > 0) return NFK_OK;
    Suggestion suggestion = {.unknown = def->brain};
    for (uint32_t i = 0; nfk_brain_name(scene->world, i); i++) {
        nf_suggestion_offer(&suggestion, nfk_brain_name(scene->world, i));
    }
    return FAIL_FIELD(brain, "unknown brain \"%s\"%s", def->brain, nf_suggestion_advice(&suggestion));
}

static nfk_status read_mind(const Scene *scene, Field map, nfk_agent_def *def) {
    TRY(read_brain(scene, nf_field_get(map, "brain"), def));
    TRY(nf_field_map(nf_field_get(map, "variables")));
    uint32_t detail = 0;
    TRY(nf_scene_read_detail(nf_field_get(map, "detail"), &detail));
    const char *squad = NULL; // this and the detail are only checked here, and set once the agent exists
    TRY(nf_field_name(nf_field_get(map, "squad"), &squad));
    const void *group = NULL;
    TRY(nf_field_reference(nf_field_get(map, "patrol"), &scene->patrol_groups, "patrol group", &group));
    if (group) def->patrol_group = group;
    return NFK_OK;
}

nfk_status nf_scene_read_traits(const Scene *scene, Field map, nfk_agent_def *def) {
    TRY(read_gait(scene, map, def));
    TRY(read_crouch(nf_field_get(map, "crouch"), def));
    TRY(read_unit(scene, map, def));
    TRY(read_senses(scene, map, def));
    TRY(read_weapon(scene, nf_field_get(map, "weapon"), def));
    return read_mind(scene, map, def);
}

// The section FGHT. All of combat's state is durable, so it has no resume section.
#include "combat/combat.h"

#define FARTHEST_SHOT (4.0 * LATTICE_REACH) // metres; a shot may fly out of the level

static void serialise_rules(Archive *archive, Rules *rules) {
    nf_named_bool(archive, "friendly_fire", &rules->friendly_fire);
    nf_named_bool(archive, "host_combat", &rules->host_combat);
    nf_named_bool(archive, "host_rays", &rules->host_rays);
    nf_named_time(archive, "respawn", &rules->respawn);
    nf_named_double(archive, "winning_score", &rules->winning_score, 0, LONGEST_TIME);
}

static void serialise_fighter(Archive *archive, Fighter *fighter) {
    nf_named_u32(archive, "target", &fighter->target.id, UINT32_MAX);
    nf_named_time(archive, "ready_at", &fighter->ready_at);
    nf_named_bool(archive, "winding_up", &fighter->winding_up);
    nf_named_bool(archive, "released", &fighter->released);
    nf_named_bool(archive, "blocked", &fighter->blocked);
    if (fighter->winding_up || fighter->blocked) nf_named_time(archive, "due_at", &fighter->due_at);
    nf_named_bool(archive, "has_fire_order", &fighter->has_order);
    if (fighter->has_order) nf_named_point3(archive, "fire_at", &fighter->point);
}

// A record names its agent's slot.
static void serialise_fighters(Archive *archive, Combat *combat) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < combat->fighters.count; slot++) count += fighter_at(combat, slot) != NULL;
    nf_begin_list(archive, "fighters", &count, count);
    for (uint32_t slot = 0; nf_next_record(archive); slot++) {
        while (!is_reading(archive) && !fighter_at(combat, slot)) slot++;
        nf_named_u32(archive, "slot", &slot, UINT32_MAX);
        if (nf_archive_require(archive, fighter_at(combat, slot))) serialise_fighter(archive, fighter_at(combat, slot));
    }
}

static void serialise_shot(Archive *archive, Shot *shot) {
    nf_named_vec3(archive, "from", &shot->from, FARTHEST_SHOT);
    nf_named_vec3(archive, "to", &shot->to, FARTHEST_SHOT);
    nf_named_vec3(archive, "direction", &shot->direction, 1.001);
    nf_named_double(archive, "speed", &shot->speed, 0, MAX_PROJECTILE_SPEED);
    nf_named_double(archive, "range_left", &shot->range_left, 0, LATTICE_REACH);
    nf_named_double(archive, "damage", &shot->damage, 0, MAX_HEALTH);
    nf_named_u32(archive, "shooter", &shot->shooter.id, UINT32_MAX);
    nf_named_u32(archive, "team", &shot->team, NFK_MAX_TEAM);
    nf_named_u32(archive, "hurts", &shot->hurts, UINT32_MAX);
    nf_named_double(archive, "splash", &shot->splash, 0, NFK_MAX_SENSE_RANGE);
    nf_named_bool(archive, "passes_allies", &shot->passes_allies);
}

static void serialise_blow(Archive *archive, Blow *blow) {
    nf_named_u32(archive, "who", &blow->who.id, UINT32_MAX);
    nf_named_u32(archive, "by", &blow->by.id, UINT32_MAX);
    nf_named_double(archive, "amount", &blow->amount, -MAX_HEALTH, MAX_HEALTH);
}

static void serialise_zone(Archive *archive, Zone *zone) {
    nf_named_u32(archive, "name", &zone->name, UINT32_MAX);
    nf_named_vec3(archive, "position", &zone->position, LATTICE_REACH);
    nf_named_double(archive, "radius", &zone->radius, 0, NFK_MAX_COORDINATE);
    nf_named_double(archive, "capture_seconds", &zone->capture_seconds, 0, MAX_CAPTURE_SECONDS);
    nf_named_u32(archive, "team", &zone->team, NFK_MAX_TEAM);
    nf_named_u32(archive, "taker", &zone->taker, NFK_MAX_TEAM);
    nf_named_u32(archive, "steps_taken", &zone->steps_taken, UINT32_MAX);
    nf_named_bool(archive, "contested", &zone->contested);
}

// Only the teams that have scored are listed.
static void serialise_scores(Archive *archive, Combat *combat) {
    uint32_t count = 0;
    for (uint32_t team = 0; team <= NFK_MAX_TEAM; team++) count += combat->steps_held[team] > 0;
    nf_begin_list(archive, "scores", &count, NFK_MAX_TEAM);
    for (uint32_t next = 0; nf_next_record(archive);) {
        while (!is_reading(archive) && combat->steps_held[next] == 0) next++;
        uint32_t team = is_reading(archive) ? 0 : next++;
        nf_named_u32(archive, "team", &team, NFK_MAX_TEAM);
        nf_named_u64(archive, "steps_held", &combat->steps_held[team]);
    }
}

void nf_combat_serialise(Archive *archive, nfk_world *world) {
    Combat *combat = nf_combat_of(world);
    serialise_rules(archive, &combat->rules);
    serialise_fighters(archive, combat);

    BEGIN_LIST(archive, "shots", &combat->shots, NONE);
    for (uint32_t i = 0; nf_next_record(archive); i++) serialise_shot(archive, &combat->shots.items[i]);

    BEGIN_LIST(archive, "blows", &combat->blows, NONE);
    for (uint32_t i = 0; nf_next_record(archive); i++) serialise_blow(archive, &combat->blows.items[i]);

    BEGIN_LIST(archive, "fallen", &combat->fallen, NONE);
    for (uint32_t i = 0; nf_next_record(archive); i++)
        nf_named_u32(archive, "who", &combat->fallen.items[i].id, UINT32_MAX);

    BEGIN_LIST(archive, "zones", &combat->zones, NFK_MAX_ZONES);
    for (uint32_t i = 0; nf_next_record(archive); i++) serialise_zone(archive, &combat->zones.items[i]);

    serialise_scores(archive, combat);
    nf_named_u32(archive, "winner", &combat->winner, NFK_MAX_TEAM);
}

// The API for combat, zones and the match. nfk_agent_attack also turns the agent, so it is in agent/fight.c.
#include "entity/api.h"

#include "combat/combat.h"

nfk_status nfk_world_get_rules(const nfk_world *world, nfk_rules_def *def, uint32_t size) {
    if (!world || !def || size != sizeof *def) return NFK_INVALID;
    const Rules *rules = &nf_combat_of(world)->rules;
    nfk_rules_def whole = {size,           rules->friendly_fire, rules->host_combat, rules->host_rays,
                           rules->respawn, rules->winning_score};
    *def = whole;
    return NFK_OK;
}

nfk_status nfk_world_set_rules(nfk_world *world, const nfk_rules_def *def) {
    nfk_rules_def whole;
    TRY(nfk_world_get_rules(world, &whole, sizeof whole));
    TRY(TAKE_DEF(nf_error_of(world), def, &whole));
    TRY(nf_check_range(nf_error_of(world), "respawn", whole.respawn, -1, LONGEST_TIME));
    TRY(nf_check_range(nf_error_of(world), "winning_score", whole.winning_score, 0, LONGEST_TIME));
    nf_combat_of(world)->rules = (Rules){whole.friendly_fire != 0, whole.host_combat != 0, whole.host_rays != 0,
                                         whole.respawn, whole.winning_score};
    return NFK_OK;
}

nfk_status nf_take_fighter(nfk_world *world, nfk_agent agent, uint32_t *slot, Fighter **fighter) {
    TRY(nf_take_agent(world, agent, slot));
    *fighter = fighter_at(nf_combat_of(world), *slot);
    if (!*fighter) return FAIL(nf_error_of(world), NFK_INVALID, "the agent has no weapon");
    return nf_check_alive(world, *slot);
}

nfk_status nfk_agent_fire_at(nfk_world *world, nfk_agent agent, nfk_vec3 point) {
    uint32_t slot;
    Fighter *fighter;
    TRY(nf_take_fighter(world, agent, &slot, &fighter));
    TRY(nf_take_point(nf_api(world), "the point", point, &point));
    if (nfk_world_time(world) + nf_step_context(world).seconds + SOON < fighter->ready_at) {
        return FAIL(nf_error_of(world), NFK_BLOCKED, "the weapon is not ready");
    }
    fighter->has_order = true;
    fighter->point = point3_of(point);
    return NFK_OK;
}

nfk_status nfk_agent_release_shot(nfk_world *world, nfk_agent agent) {
    uint32_t slot;
    Fighter *fighter;
    TRY(nf_take_fighter(world, agent, &slot, &fighter));
    if (!fighter->winding_up) return FAIL(nf_error_of(world), NFK_STALE, "the agent is not winding up");
    fighter->released = true;
    return NFK_OK;
}

nfk_status nfk_agent_damage(nfk_world *world, nfk_agent agent, double amount, nfk_agent by) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    if (by.id) TRY(nf_take_agent(world, by, &slot));
    TRY(nf_check_range(nf_error_of(world), "amount", amount, -MAX_HEALTH, MAX_HEALTH));
    bool stored = ARRAY_PUSH(nf_memory_of(world), &nf_combat_of(world)->blows, (Blow){agent, by, amount});
    return stored ? NFK_OK : FAIL_NO_MEMORY(nf_error_of(world));
}

nfk_status nfk_agent_respawn(nfk_world *world, nfk_agent agent) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    Entities *entities = nf_entities_of(world);
    if (!entities->bodies.items[slot].dead) return FAIL(nf_error_of(world), NFK_INVALID, "the agent is alive");
    entities->lives.items[slot].died = 0;
    return NFK_OK;
}

nfk_status nfk_agent_get_vitals(nfk_world *world, const nfk_agent *agents, uint32_t count, nfk_vitals *vitals,
                                uint32_t stride) {
    TRY(nf_check_batch(world, agents, count, vitals));
    TRY(CHECK_STRIDE(nf_error_of(world), vitals, stride));
    const Entities *entities = nf_entities_of(world);
    const Combat *combat = nf_combat_of(world);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = slot_of(entities, agents[i]);
        const Fighter *fighter = fighter_at(combat, slot);
        vitals[i] = (nfk_vitals){.health = entities->lives.items[slot].health,
                                 .alive = !entities->bodies.items[slot].dead,
                                 .team = team_of(entities, slot),
                                 .target.id = fighter ? fighter->target.id : 0,
                                 .winding_up = fighter && fighter->winding_up,
                                 .crouched = is_crouched(&entities->bodies.items[slot])};
    }
    return NFK_OK;
}

uint32_t nfk_shot_list(const nfk_world *world, nfk_shot *shots, uint32_t capacity, uint32_t stride) {
    if (!world || !HAS_STRIDE(shots, stride)) return 0;
    const Combat *combat = nf_combat_of(world);
    for (uint32_t i = 0; shots && i < combat->shots.count && i < capacity; i++) {
        const Shot *shot = &combat->shots.items[i];
        shots[i] = (nfk_shot){point_out(nf_frame_of(world), shot->from),
                              point_out(nf_frame_of(world), shot->to),
                              shot->shooter,
                              shot->team,
                              shot->range_left > 0,
                              length_out(nf_frame_of(world), shot->splash)};
    }
    return combat->shots.count;
}

void nfk_zone_def_init(const nfk_world *world, nfk_zone_def *def, uint32_t size) {
    nfk_zone_def whole = {.radius = length_out(nf_frame_of(world), 5), .capture_seconds = 5};
    INIT_DEF(def, size, whole);
}

static nfk_status check_zone_name(nfk_world *world, const char *name) {
    const Combat *combat = nf_combat_of(world);
    TRY(nf_check_name(nf_error_of(world), "the zone's name", name));
    nfk_symbol symbol = nf_symbol_find(nf_symbols_of(world), name);
    for (uint32_t i = 0; i < combat->zones.count; i++) {
        if (symbol && combat->zones.items[i].name == symbol)
            return FAIL(nf_error_of(world), NFK_INVALID, "duplicate zone \"%s\"", name);
    }
    if (combat->zones.count < NFK_MAX_ZONES) return NFK_OK;
    return FAIL(nf_error_of(world), NFK_LIMIT, "more zones than the limit of %d", NFK_MAX_ZONES);
}

nfk_status nfk_zone_add(nfk_world *world, const nfk_zone_def *def) {
    REQUIRE_WORLD(world);
    Combat *combat = nf_combat_of(world);
    nfk_zone_def whole = nfk_zone_defaults(world);
    TRY(TAKE_DEF(nf_error_of(world), def, &whole));
    Zone zone = {.team = whole.team, .capture_seconds = whole.capture_seconds};
    TRY(check_zone_name(world, whole.name));
    TRY(nf_check_range(nf_error_of(world), "team", whole.team, 0, NFK_MAX_TEAM));
    TRY(nf_check_range(nf_error_of(world), "capture_seconds", whole.capture_seconds, 0, MAX_CAPTURE_SECONDS));
    TRY(nf_take_point(nf_api(world), "the position", whole.position, &zone.position));
    TRY(nf_take_length(nf_api(world), "radius", whole.radius, NFK_MAX_COORDINATE, &zone.radius));
    bool stored = ARRAY_MAKE_ROOM(nf_memory_of(world), &combat->zones, 1) &&
                  nf_symbol_add(nf_memory_of(world), nf_symbols_of(world), whole.name, &zone.name) &&
                  ARRAY_PUSH(nf_memory_of(world), &combat->zones, zone);
    return stored ? NFK_OK : FAIL_NO_MEMORY(nf_error_of(world));
}

uint32_t nfk_zone_list(const nfk_world *world, nfk_zone_info *zones, uint32_t capacity, uint32_t stride) {
    if (!world || !HAS_STRIDE(zones, stride)) return 0;
    const Combat *combat = nf_combat_of(world);
    for (uint32_t i = 0; zones && i < combat->zones.count && i < capacity; i++) {
        const Zone *zone = &combat->zones.items[i];
        zones[i] = (nfk_zone_info){.name = zone->name,
                                   .team = zone->team,
                                   .taker = zone->taker,
                                   .contested = zone->contested,
                                   .progress = zone_progress(zone, nf_step_context(world).seconds),
                                   .position = point_out(nf_frame_of(world), zone->position),
                                   .radius = length_out(nf_frame_of(world), zone->radius)};
    }
    return combat->zones.count;
}

double nfk_world_score(const nfk_world *world, uint32_t team) {
    if (!world || team > NFK_MAX_TEAM) return 0;
    return (double)nf_combat_of(world)->steps_held[team] / nf_step_rate(world);
}

uint32_t nfk_world_winner(const nfk_world *world) {
    return world ? nf_combat_of(world)->winner : 0;
}

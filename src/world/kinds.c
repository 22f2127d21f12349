// Agent definitions, and the named ones that a world keeps.
#include <string.h>

#include "world/world.h"

nfk_agent_def nf_def_of_traits(Frame frame, const Traits *traits) {
    return (nfk_agent_def){
        .mover = traits->gait.mover,
        .facing = {1, 0, 0},
        .radius = length_out(frame, traits->radius),
        .height = length_out(frame, traits->height),
        .speed = length_out(frame, traits->gait.speed),
        .acceleration = length_out(frame, traits->gait.acceleration),
        .turn_rate = traits->gait.turn_rate,
        .stop_distance = length_out(frame, traits->gait.stop_distance),
        .priority = traits->gait.priority,
        .or_nearest = traits->gait.or_nearest,
    };
}

void nfk_agent_def_init(const nfk_world *world, nfk_agent_def *def, uint32_t size) {
    const Traits usual = {DEFAULT_RADIUS, DEFAULT_HEIGHT, {.speed = 3, .turn_rate = 3 * PI}};
    nfk_agent_def whole = nf_def_of_traits(frame_of(world), &usual);
    nf_give_def(def, size, &whole, sizeof whole);
}

nfk_status nf_take_traits(nfk_world *world, const nfk_agent_def *def, Traits *traits) {
    Gate gate = gate_of(world);
    Gait *gait = &traits->gait;
    TRY(nf_check_range(gate.error, "mover", def->mover, NFK_MOVER_NAVFOLK, NFK_MOVER_PLAYER));
    TRY(nf_check_range(gate.error, "turn_rate", def->turn_rate, 0, MOST_TURN_RATE));
    TRY(nf_check_range(gate.error, "priority", def->priority, -MOST_PRIORITY, MOST_PRIORITY));
    *gait = (Gait){.turn_rate = def->turn_rate,
                   .priority = def->priority,
                   .mover = (uint8_t)def->mover,
                   .or_nearest = def->or_nearest != 0};
    TRY(nf_take_length(gate, "radius", def->radius, NFK_MAX_RADIUS, &traits->radius));
    TRY(nf_take_length(gate, "height", def->height, NFK_MAX_COORDINATE, &traits->height));
    TRY(nf_take_length(gate, "speed", def->speed, NFK_MAX_SPEED, &gait->speed));
    TRY(nf_take_length(gate, "acceleration", def->acceleration, MOST_ACCELERATION, &gait->acceleration));
    TRY(nf_take_length(gate, "stop_distance", def->stop_distance, NFK_MAX_COORDINATE, &gait->stop_distance));
    if (traits->height == 0) return FAIL(gate.error, NFK_INVALID, "height must be above 0");
    return gait->turn_rate > 0 ? NFK_OK : FAIL(gate.error, NFK_INVALID, "turn_rate must be above 0");
}

static Kind *find_kind(State *state, const char *name) {
    for (uint32_t i = 0; i < state->kinds.count; i++) {
        if (strcmp(state->kinds.items[i].name, name) == 0) return &state->kinds.items[i];
    }
    return NULL;
}

nfk_status nfk_kind_set(nfk_world *world, const char *name, const nfk_agent_def *def) {
    REQUIRE_WORLD(world);
    State *state = &world->content.state;
    nfk_agent_def whole = nfk_agent_defaults(world);
    Kind kind = {0};
    TRY(nf_check_name(&world->error, "the kind's name", name));
    TRY(nf_take_def(&world->error, def, &whole, sizeof whole));
    TRY(nf_take_traits(world, &whole, &kind.traits));
    memcpy(kind.name, name, strlen(name) + 1);
    Kind *known = find_kind(state, name);
    if (known) {
        *known = kind;
        return NFK_OK;
    }
    if (state->kinds.count == NFK_MAX_KINDS) return FAIL(&world->error, NFK_LIMIT, "more than %d kinds", NFK_MAX_KINDS);
    return ARRAY_PUSH(&world->memory, &state->kinds, kind) ? NFK_OK : FAIL_NO_MEMORY(&world->error);
}

nfk_status nfk_kind_get(nfk_world *world, const char *name, nfk_agent_def *def, uint32_t size) {
    REQUIRE_WORLD(world);
    REQUIRE_GIVEN(&world->error, name);
    REQUIRE_GIVEN(&world->error, def);
    const Kind *kind = find_kind(&world->content.state, name);
    if (!kind) return FAIL(&world->error, NFK_NOT_FOUND, "no kind is called \"%s\"", name);
    nfk_agent_def whole = nf_def_of_traits(frame_of(world), &kind->traits);
    nf_give_def(def, size, &whole, sizeof whole);
    return NFK_OK;
}

const char *nfk_kind_name(const nfk_world *world, uint32_t index) {
    return world && index < world->content.state.kinds.count ? world->content.state.kinds.items[index].name : NULL;
}

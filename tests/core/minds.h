// What the tests of brains and tactics share.
#pragma once

#include "support.h"

#define DO NFK_BRAIN_NODE
#define WITH NFK_BRAIN_NUMBER
#define USING NFK_BRAIN_WORD
#define COUNT(depth, variable) DO(depth, "add"), USING("variable", variable)
#define WAIT(depth, seconds) DO(depth, "wait"), WITH(NULL, seconds)
#define NUMBER(name) NFK_BRAIN_VARIABLE(name, "number", 0)
#define ONE_STATE NFK_BRAIN_START("only"), NFK_BRAIN_STATE("only")

#define DEFINE_BRAIN(world, name, lines) \
    do { \
        if (SET_BRAIN(world, name, lines)) fail_msg("%s", nfk_world_error(world)); \
    } while (0)

static inline nfk_value variable_named(nfk_world *world, nfk_agent agent, const char *name) {
    nfk_value value;
    assert_ok(nfk_agent_get_variable(world, agent, name, &value));
    return value;
}

static inline void set_number(nfk_world *world, nfk_agent agent, const char *name, double number) {
    assert_ok(nfk_agent_set_variable(world, agent, name, &(nfk_value){.number = number}));
}

static inline nfk_thought thought_of(nfk_world *world, nfk_agent agent) {
    nfk_thought thought;
    assert_ok(nfk_agent_get_thought(world, agent, &thought, sizeof thought));
    return thought;
}

static inline nfk_claim claim_of(nfk_world *world, nfk_agent agent) {
    nfk_claim claim;
    assert_ok(nfk_agent_get_claim(world, agent, &claim, sizeof claim));
    return claim;
}

// A height of 0 makes a pit.
static inline void add_block(nfk_world *world, double x0, double z0, double x1, double z1, double height) {
    assert_ok(nfk_level_add_wall(world, (nfk_vec3[]){xz(x0, z0), xz(x1, z0), xz(x1, z1), xz(x0, z1)}, 4, height));
}

// Steps a world and a save of it side by side. Another release must find every agent thinking the same.
static inline void expect_to_survive_a_save(nfk_world *world, int steps) {
    nfk_world *twin = reload(world);
    nfk_world *later = reload_in_another_release(world);
    nfk_agent agents[64];
    uint32_t count = nfk_agent_list(world, agents, COUNT_OF(agents));
    for (uint32_t i = 0; i < count && i < COUNT_OF(agents); i++) {
        nfk_thought before = thought_of(world, agents[i]);
        nfk_thought after = thought_of(later, agents[i]);
        assert_string_equal(after.running, before.running);
        assert_true(after.state == before.state && after.squad == before.squad && after.target.id == before.target.id);
        assert_int_equal(claim_of(later, agents[i]).is_held, claim_of(world, agents[i]).is_held);
        assert_int_equal(claim_of(later, agents[i]).spot.id, claim_of(world, agents[i]).spot.id);
        assert_int_equal(vitals_of(later, agents[i]).crouched, vitals_of(world, agents[i]).crouched);
    }
    for (int i = 0; i < steps; i++) {
        assert_ok(nfk_world_step(world));
        assert_ok(nfk_world_step(twin));
        assert_ok(nfk_world_step(later));
    }
    assert_int_equal(nfk_world_hash(twin), nfk_world_hash(world));
    nfk_world_destroy(twin);
    nfk_world_destroy(later);
}

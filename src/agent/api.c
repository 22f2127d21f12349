// The API for creating, changing, teleporting and destroying agents.
#include <string.h>

#include "agent/components.h"
#include "crowd/crowd.h"
#include "crowd/groups/groups.h"
#include "entity/api.h"
#include "entity/silhouette.h"
#include "nav/nav.h"
#include "nav/query/locate.h"

// Where an agent is to stand. A player stands wherever it is put, and its mesh is NONE.
typedef struct {
    uint32_t mesh;
    NavLocation location;
    Vec3 position;
} Placement;

void nfk_agent_def_init(const nfk_world *world, nfk_agent_def *def, uint32_t size) {
    Traits defaults = nf_default_traits();
    nfk_agent_def whole = nf_def_of_traits(world, &defaults);
    INIT_DEF(def, size, whole);
}

// Only an agent that navfolk moves snaps to the navmesh.
static nfk_status find_placement(nfk_world *world, const Traits *traits, Vec3 position, Placement *placement) {
    *placement = (Placement){.mesh = NONE, .position = position};
    if (traits->move_settings.mover == NFK_MOVER_PLAYER) return NFK_OK;
    const Meshes *meshes = nf_nav_of(world).meshes;
    uint32_t fitting = nf_mesh_fitting(meshes, traits->radius, traits->height);
    double radius = fitting == NONE ? traits->radius : meshes->items[fitting].radius;
    TRY(nf_take_mesh(nf_api(world), nf_nav_of(world), radius, traits->height, access_of(traits), &placement->mesh));
    const Mesh *mesh = &meshes->items[placement->mesh];
    if (!nf_locate(mesh, position, snap_reach(mesh->radius), &placement->location)) {
        nfk_vec3 at = point_out(nf_frame_of(world), position);
        if (nf_awaits_tile(&nf_nav_of(world).dynamic->streaming, point_of(ground_of(position)))) {
            return FAIL(nf_error_of(world), NFK_OFF_MESH,
                        "the position (%g, %g, %g) is on a tile that is unloaded or pending", at.x, at.y, at.z);
        }
        return FAIL(nf_error_of(world), NFK_OFF_MESH,
                    "the position (%g, %g, %g) is more than %g from where this agent fits", at.x, at.y, at.z,
                    length_out(nf_frame_of(world), snap_reach(mesh->radius)));
    }
    if (traits->move_settings.mover == NFK_MOVER_NAVFOLK) placement->position = position_of(mesh, placement->location);
    return NFK_OK;
}

static nfk_status add_agent(nfk_world *world, const Body *body, const Walker *walker, const char *name, uint64_t user,
                            uint32_t *slot) {
    Entities *entities = nf_entities_of(world);
    Crowd *crowd = nf_crowd_of(world);
    *slot = nf_entity_next_slot(entities, ENTITY_AGENT);
    if (agent_count(entities) >= NFK_MAX_AGENTS || *slot >= 1U << SLOT_BITS) {
        return FAIL(nf_error_of(world), NFK_LIMIT, "more agents than the limit of %d", NFK_MAX_AGENTS);
    }
    if (!ARRAY_RESERVE(nf_memory_of(world), &crowd->walkers, *slot + 1) ||
        !ARRAY_RESERVE(nf_memory_of(world), &crowd->wakefulness, *slot + 1) ||
        !nf_body_add(nf_memory_of(world), entities, body, name, user)) {
        return FAIL_NO_MEMORY(nf_error_of(world));
    }
    crowd->walkers.count = crowd->wakefulness.count = entities->bodies.count;
    crowd->walkers.items[*slot] = *walker;
    return NFK_OK;
}

nfk_status nfk_agent_create(nfk_world *world, const nfk_agent_def *def, nfk_agent *agent) {
    if (agent) *agent = (nfk_agent){0};
    REQUIRE_WORLD(world);
    nfk_agent_def whole = nfk_agent_defaults(world);
    Traits traits;
    Placement placement;
    Pose pose = {.facing = {1, 0}};
    char name[NFK_MAX_NAME + 1] = ""; // a copy, since the game may pass another agent's name, which is about to move
    TRY(TAKE_DEF(nf_error_of(world), def, &whole));
    TRY(nf_check_name(nf_error_of(world), "the name", whole.name ? whole.name : name));
    if (whole.name) memcpy(name, whole.name, strlen(whole.name) + 1);
    TRY(nf_take_traits(world, &whole, &traits));
    TRY(nf_take_facing(nf_api(world), whole.facing, &pose.facing));
    TRY(nf_take_point(nf_api(world), "the position", whole.position, &pose.position));
    TRY(find_placement(world, &traits, pose.position, &placement));
    TRY(nf_take_trait_names(world, &whole, &traits));

    pose.position = placement.position;
    Body body = {.pose = pose};
    Walker walker = {.mesh = placement.mesh,
                     .location = placement.location,
                     .route = NO_ROUTE,
                     .order.goal = point3_of(pose.position),
                     .avoidance = {.facing = narrow(pose.facing), .calm_steps = LONG_CALM}};
    uint32_t slot;
    if (!nf_crowd_prepare_planning(world) ||
        !nf_reserve_components(world, nf_entity_next_slot(nf_entities_of(world), ENTITY_AGENT), &traits))
        return FAIL_NO_MEMORY(nf_error_of(world));
    TRY(add_agent(world, &body, &walker, name, whole.user, &slot));
    nf_set_components(world, slot, &traits);
    if (agent) *agent = handle_of(nf_entities_of(world), slot);
    return NFK_OK;
}

nfk_status nfk_agent_destroy(nfk_world *world, nfk_agent agent) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    nf_groups_forget(world, slot);
    nf_remove_components(world, slot);
    Crowd *crowd = nf_crowd_of(world);
    nf_crowd_stop(crowd, slot);
    nf_route_clear(&crowd->routes, &crowd->walkers.items[slot].route);
    nf_body_remove(nf_entities_of(world), slot);
    return NFK_OK;
}

nfk_status nfk_agent_get_def(nfk_world *world, nfk_agent agent, nfk_agent_def *def, uint32_t size) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    TRY(CHECK_OUTPUT(nf_error_of(world), def, size));
    const Entities *entities = nf_entities_of(world);
    const Body *body = &entities->bodies.items[slot];
    Traits traits = nf_traits_at(world, slot);
    *def = nf_def_of_traits(world, &traits);
    def->name = entity_name(entities, ENTITY_AGENT, slot);
    def->user = entity_at(entities, ENTITY_AGENT, slot)->user;
    def->position = point_out(nf_frame_of(world), body->pose.position);
    def->facing = direction_out(nf_frame_of(world), at_height(body->pose.facing, 0));
    return NFK_OK;
}

// The agent keeps its order, unless it has become a player.
static nfk_status relocate(nfk_world *world, uint32_t slot, const Traits *traits, Vec3 position) {
    Crowd *crowd = nf_crowd_of(world);
    Body *body = &nf_entities_of(world)->bodies.items[slot];
    Placement placement;
    TRY(find_placement(world, traits, position, &placement));
    if (placement.mesh == NONE) nf_crowd_stop(crowd, slot);
    nf_crowd_relocate(crowd, slot, placement.mesh, placement.location);
    body->pose.position = placement.position;
    note_moves(nf_entities_of(world), ENTITY_AGENT);
    body->stride = (PoseChange){0};
    return NFK_OK;
}

// Whether two teams share a variant of a navmesh depends on the edits so far. So any change of team or cost profile
// counts as a change of mesh.
static bool keeps_mesh(const Meshes *meshes, const Walker *walker, const Traits *traits) {
    if (walker->mesh == NONE) return true;
    return nf_mesh_fitting(meshes, traits->radius, traits->height) == meshes->items[walker->mesh].original &&
           walker->access.team == traits->presence.team && walker->access.profile == traits->cost_profile;
}

// An agent on a link has no ground under it, so its foothold is where the crossing would end.
static Vec3 foothold_of(const nfk_world *world, const Walker *walker, const Body *body) {
    if (walker->link_state != LINK_STATE_CROSSING) return body->pose.position;
    return position_of(&nf_nav_of(world).meshes->items[walker->mesh], walker->location);
}

// Every check, and every allocation, comes before the agent changes.
nfk_status nfk_agent_set_def(nfk_world *world, nfk_agent agent, const nfk_agent_def *def) {
    uint32_t slot;
    nfk_agent_def whole;
    Traits traits;
    TRY(nf_take_agent(world, agent, &slot));
    REQUIRE_GIVEN(nf_error_of(world), def);
    TRY(nfk_agent_get_def(world, agent, &whole, sizeof whole));
    TRY(TAKE_DEF(nf_error_of(world), def, &whole));
    TRY(nf_take_traits(world, &whole, &traits));
    const Body *body = &nf_entities_of(world)->bodies.items[slot];
    const Walker *walker = &nf_crowd_of(world)->walkers.items[slot];
    bool moves = !keeps_mesh(nf_nav_of(world).meshes, walker, &traits) || traits.move_settings.mover != walker->mover;
    if (moves) TRY(find_placement(world, &traits, foothold_of(world, walker, body), &(Placement){0}));
    TRY(nf_take_trait_names(world, &whole, &traits));
    if (!nf_reserve_components(world, slot, &traits)) return FAIL_NO_MEMORY(nf_error_of(world));
    if (moves) TRY(relocate(world, slot, &traits, foothold_of(world, walker, body)));
    entity_at(nf_entities_of(world), ENTITY_AGENT, slot)->user = whole.user;
    nf_set_components(world, slot, &traits);
    return NFK_OK;
}

nfk_status nfk_agent_crouch(nfk_world *world, nfk_agent agent, uint32_t crouched) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    if (crouched) TRY(nf_check_alive(world, slot));
    set_crouched(nf_entities_of(world), slot, crouched != 0);
    return NFK_OK;
}

nfk_status nfk_agent_teleport(nfk_world *world, nfk_agent agent, nfk_vec3 position) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    TRY(nf_take_point(nf_api(world), "the position", position, &position));
    Traits traits = nf_traits_at(world, slot);
    TRY(relocate(world, slot, &traits, position));
    nf_entities_of(world)->bodies.items[slot].velocity = (Vec2f){0};
    nf_crowd_halt(nf_crowd_of(world), slot, nf_entities_of(world)->bodies.items[slot].pose.facing);
    return NFK_OK;
}

// Debug drawing of waypoints and routes.
#include "brain/tactics/tactics.h"
#include "nav/mesh/variants.h"

#define OPEN_COLOUR 0x2fa84fc0U
#define BLOCKED_COLOUR 0xd9404050U
#define WAYPOINT_COLOUR 0x1e7a38ffU
#define ROUTE_COLOUR 0x8a5cd0ffU
#define MAX_BLOCKED_EDGE 30 // metres; drawing longer blocked edges would only hide the level

static void draw_group(Canvas *canvas, const PatrolWaypoint *waypoints, uint32_t count, const Mesh *edge_mesh) {
    for (uint32_t i = 0; i < count; i++) {
        Vec3 here = metres_of3(waypoints[i].place);
        nf_draw_disc(canvas, here, 0.25, WAYPOINT_COLOUR);
        for (uint32_t j = 0; edge_mesh && j < i; j++) {
            Vec3 there = metres_of3(waypoints[j].place);
            bool open = nf_has_edge(edge_mesh, waypoints[i].place, waypoints[j].place);
            if (open || distance3(here, there) <= MAX_BLOCKED_EDGE)
                nf_draw_line(canvas, here, there, open ? OPEN_COLOUR : BLOCKED_COLOUR);
        }
    }
}

// The first agent that has set off for one of the group's waypoints, or else the group's first agent that can walk.
// Null if the group has neither.
static const Walker *patroller_of(const BrainStep *step, const PatrolGroup *group) {
    const Brains *brains = step->brains;
    const Walker *first = NULL;
    for (uint32_t slot = 0; slot < brains->instances.count; slot++) {
        const BrainInstance *instance = &brains->instances.items[slot];
        if (!instance->active || instance->group != group->name) continue;
        const Walker *walker = &step->crowd->walkers.items[slot];
        if (walker->mesh == NONE) continue;
        if (instance->waypoint) return walker;
        if (!first) first = walker;
    }
    return first;
}

// Doors and forbidden terrain block an edge only for some agents, so a group's edges are drawn as they are for one of
// its own patrollers. Without variants all agents agree, which saves looking for one.
static const Mesh *edge_mesh_of(const BrainStep *step, const PatrolGroup *group, uint32_t navmesh) {
    const Meshes *meshes = step->meshes;
    if (navmesh >= meshes->count) return NULL;
    bool has_variants = meshes->count > nf_original_count(meshes);
    const Walker *walker = has_variants ? patroller_of(step, group) : NULL;
    uint32_t variant =
        walker ? nf_mesh_serving(meshes, navmesh, walker->access.team, meshes->items[walker->mesh].forbidden) : NONE;
    return nf_edge_mesh(meshes, &meshes->items[variant == NONE ? navmesh : variant], walker ? walker->access.team : 0);
}

void nf_brain_draw(Canvas *canvas, nfk_world *world) {
    StepContext context = nf_step_context(world);
    BrainStep step = nf_brain_step(world, &context);
    if (begin_layer(canvas, NFK_DRAW_TACTICS)) nf_tactics_draw(canvas, step);
    if (!begin_layer(canvas, NFK_DRAW_WAYPOINTS)) return;
    const Brains *brains = step.brains;
    for (uint32_t i = 0; i < brains->patrols.groups.count; i++) {
        const PatrolGroup *group = &brains->patrols.groups.items[i];
        if (group->count == 0) continue;
        const PatrolWaypoint *waypoints = &brains->patrols.waypoints.items[group->first];
        draw_group(canvas, waypoints, group->count, edge_mesh_of(&step, group, canvas->navmesh));
    }
    for (uint32_t slot = 0; slot < brains->instances.count; slot++) {
        const BrainInstance *instance = &brains->instances.items[slot];
        for (uint32_t leg = instance->route_mode == NFK_ROUTE_LOOP ? 0 : 1; leg < instance->leg_count; leg++) {
            nfk_leg before = nf_read_leg(leg_cells(brains, instance, (leg ? leg : instance->leg_count) - 1));
            nf_draw_line(canvas, before.point, nf_read_leg(leg_cells(brains, instance, leg)).point, ROUTE_COLOUR);
        }
    }
}

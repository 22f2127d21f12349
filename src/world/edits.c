#include "world/edits.h"

#include <string.h>

#include "base/tasks.h"
#include "crowd/footholds.h"
#include "crowd/links/links.h"

static nfk_status refit_with_agents(nfk_world *world) {
    Nav nav = nf_nav_of(world);
    Refit *refit = &nav.scratch->refit;
    CrowdStep crowd = nf_crowd_step(world);
    TRY(nf_refit_draft(refit, nav.level, nav.dynamic, nav.meshes, 0));
    if (!nf_crowd_list_reprojections(&crowd, &refit->changes, &world->reprojections)) return NFK_NO_MEMORY;
    nf_refit_commit(refit);
    nf_world_meshes_changed(world); // first, since re-projecting asks where links now lead
    nf_crowd_follow_teams(crowd.crowd, crowd.context.entities, nav.meshes);
    nf_crowd_reproject(&crowd, &world->reprojections);
    nf_crowd_review_routes(&crowd, nav.dynamic, &refit->changes);
    for (uint32_t i = 0; i < refit->changes.count; i++)
        nf_groups_review(nf_groups_of(world), &refit->changes.items[i].box);
    return NFK_OK;
}

static nfk_status refit_without_agents(nfk_world *world, const DynamicLevel *dynamic) {
    Nav nav = nf_nav_of(world);
    TRY(nf_refit_draft(&nav.scratch->refit, nav.level, dynamic, nav.meshes, 0));
    nf_refit_commit(&nav.scratch->refit);
    nf_world_meshes_changed(world);
    return NFK_OK;
}

// Frees the variants that serve no team any more. The last mesh takes the index of each.
static void drop_idle_variants(nfk_world *world) {
    Meshes *meshes = &world->content.meshes;
    for (uint32_t i = meshes->count; i-- > 0;) {
        if (meshes->items[i].teams != 0) continue;
        nf_mesh_free(&world->memory, &meshes->items[i]);
        meshes->items[i] = meshes->items[--meshes->count];
        nf_world_mesh_moved(world, meshes->count, i);
        nf_world_meshes_changed(world);
    }
}

// `other` is the dynamic level to carve for, or null for the world's own.
static nfk_status run_refit(nfk_world *world, bool noted, const DynamicLevel *other) {
    Refit *refit = &world->nav_scratch.refit;
    Grid *grid = &world->content.level.grid;
    nfk_status status = NFK_NO_MEMORY;
    fenv_t hosts = enter_standard_math();
    if (noted && nf_refit_toggle_cells(refit, grid)) {
        status = other ? refit_without_agents(world, other) : refit_with_agents(world);
        if (status != NFK_OK) nf_refit_toggle_cells(refit, grid);
    }
    leave_standard_math(&hosts);
    nf_refit_clear(refit, &world->content.meshes);
    drop_idle_variants(world);
    return nf_explain_refit(world, status);
}

nfk_status nf_apply_edit(nfk_world *world, bool noted) {
    TRY(run_refit(world, noted, NULL));
    NF_VALIDATE(nf_world_validate_state(world)); // the commit has checked the new tiles
    return NFK_OK;
}

nfk_status nf_apply_rebake(nfk_world *world) {
    world->reprojections.rebakes = true;
    nfk_status status = nf_apply_edit(world, true);
    world->reprojections.rebakes = false;
    return status;
}

// Dug ground is carved from the parts, on the tiles that are loaded, so it may differ where the baked tiles do not.
static bool note_dug_ground(Nav nav, const DynamicLevel *dynamic) {
    const Grid *grid = &nav.level->grid;
    for (uint32_t i = 0; i < dynamic->flipped_cells.count; i++) {
        uint32_t cell = dynamic->flipped_cells.items[i];
        Box box = cell_box(grid, cell % grid->columns, cell / grid->columns);
        if (!nf_refit_note(&nav.scratch->refit, (LevelChange){box, UINT64_MAX, UINT64_MAX, false})) return false;
    }
    return true;
}

static bool have_same_tiles(const TileSet *a, const TileSet *b) {
    return a->count == b->count && (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

nfk_status nf_refit_for(nfk_world *world, const DynamicLevel *dynamic, const TileSnapshot *tiles, const Parts *parts) {
    Nav nav = nf_nav_of(world);
    bool noted = nf_refit_note_differences(&nav.scratch->refit, &nav.level->grid, nav.dynamic, dynamic) &&
                 nf_tile_snapshot_stage(nav, tiles);
    Parts present = nav.level->parts;
    if (parts->by_id != present.by_id ||
        !have_same_tiles(&dynamic->streaming.unloaded, &nav.dynamic->streaming.unloaded))
        noted = noted && note_dug_ground(nav, dynamic);
    nav.level->parts = *parts;
    nfk_status status = run_refit(world, noted, dynamic);
    nav.level->parts = present;
    return status;
}

void nf_world_mesh_moved(nfk_world *world, uint32_t from, uint32_t to) {
    Crowd *crowd = &world->content.state.crowd;
    for (uint32_t slot = 0; slot < crowd->walkers.count; slot++) {
        if (crowd->walkers.items[slot].mesh == from) crowd->walkers.items[slot].mesh = to;
    }
}

void nf_world_cost_changed(nfk_world *world, uint32_t profile, uint32_t terrain) {
    State *state = &world->content.state;
    nf_groups_review(&state->groups, NULL);
    for (uint32_t slot = 0; slot < state->crowd.walkers.count; slot++) {
        Walker *walker = &state->crowd.walkers.items[slot];
        if (!state->entities.bodies.items[slot].exists) continue;
        if (pays_cost(&state->dynamic, walker->access.profile, profile, terrain))
            nf_walker_reconsider(&state->crowd, walker);
    }
}

void nf_world_link_changed(nfk_world *world, nfk_link link, const Link *before) {
    CrowdStep crowd = nf_crowd_step(world);
    nf_crowd_link_changed(&crowd, link, before);
    nf_groups_review(nf_groups_of(world), NULL);
}

// Navigation as the rest of the library sees it: the level, its navmeshes, what changes in them, and links.
#pragma once

#include "base/api.h"
#include "base/canvas.h"
#include "entity/api.h"
#include "nav/carve/refit.h"
#include "nav/links/link.h"
#include "nav/mesh/validate.h"
#include "nav/mesh/variants.h"
#include "nav/query/occluders.h"

// What navigation keeps between calls. It is neither saved nor rolled back.
typedef struct {
    Refit refit;
    uint64_t last_revision;      // of any obstacle, area or set of links
    ARRAY(nfk_vec3) area_points; // what nfk_area_get_def last gave out
} NavScratch;

// The pointers hold for the world's lifetime.
typedef struct {
    const Memory *memory;
    const nfk_tasks *tasks;
    Symbols *symbols;
    Level *level;
    Meshes *meshes;
    DynamicLevel *dynamic;
    Links *links;
    NavScratch *scratch;
    const nfk_world *world;
} Nav;

Nav nf_nav_of(const nfk_world *world);

// Gives the index of the mesh that serves this size, team and cost profile. Sizes are in metres.
nfk_status nf_take_mesh(Api api, Nav nav, double radius, double height, Access access, uint32_t *mesh);

// Gives the number of a cost profile, or 0 for a null or empty name.
nfk_status nf_take_profile(Nav nav, nfk_error *error, const char *name, uint32_t *profile);

// What rays are cast against.
static inline Obstructions obstructions_of(Nav nav) {
    bool has_vehicles = nf_entities_of(nav.world)->rosters[ENTITY_VEHICLE].count > 0;
    return (Obstructions){nav.level, &nav.dynamic->obstacles, has_vehicles ? nav.world : NULL};
}

// A number that differs from every other that this world has given out, across rollbacks too.
static inline uint64_t new_revision(Nav nav) {
    return ++nav.scratch->last_revision;
}

void nf_nav_scratch_init(const Memory *memory, NavScratch *scratch);
void nf_nav_scratch_free(const Memory *memory, NavScratch *scratch);

// The phase of a step that bakes pending tiles. If it fails, it sets the world's message.
nfk_status nf_bake_within_budget(nfk_world *world);

void nf_nav_draw(Canvas *canvas, nfk_world *world);

// The sections of a save, as world/sections.h describes them.
void nf_level_section(Archive *archive, nfk_world *world);
void nf_meshes_section(Archive *archive, nfk_world *world);
void nf_meshes_resume(Archive *archive, nfk_world *world);
nfk_status nf_meshes_restart(nfk_world *world);
void nf_dynamic_level_section(Archive *archive, nfk_world *world);
void nf_streaming_section(Archive *archive, nfk_world *world);
void nf_links_section(Archive *archive, nfk_world *world);
void nf_links_resume(Archive *archive, nfk_world *world);

// The first checks the dynamic level and the links, which are part of the world's state.
Flaw nf_nav_validate(Nav nav);
Flaw nf_parts_validate(Nav nav); // linear in their triangles, so not for every step
Flaw nf_dynamic_level_validate(Nav nav);

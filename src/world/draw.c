// The API for debug drawing. Each area draws its own layers.
#include "world/world.h"

nfk_status nfk_world_draw(nfk_world *world, uint32_t layers, uint32_t navmesh, const nfk_drawing **drawing) {
    REQUIRE_WORLD(world);
    REQUIRE_GIVEN(&world->error, drawing);
    world->drawing = (nfk_drawing){0};
    *drawing = &world->drawing;
    if (navmesh > 0 && navmesh >= nf_original_count(&world->content.meshes)) {
        return FAIL(&world->error, NFK_NOT_FOUND, "there is no navmesh %u", navmesh);
    }
    Canvas *canvas = &world->canvas;
    *canvas = (Canvas){&world->memory,
                       world->frame,
                       layers,
                       .navmesh = navmesh,
                       .lines.raw = canvas->lines.raw,
                       .triangles.raw = canvas->triangles.raw};
    canvas->lines.count = canvas->triangles.count = 0;
    nf_nav_draw(canvas, world);
    nf_brain_draw(canvas, world);
    nf_sense_draw(canvas, world);
    nf_combat_draw(canvas, world);
    nf_groups_draw(canvas, world);
    nf_crowd_draw(canvas, world);
    nf_traffic_draw(canvas, world);
    if (canvas->out_of_memory) return FAIL_NO_MEMORY(&world->error);
    world->drawing =
        (nfk_drawing){canvas->lines.items, canvas->triangles.items, canvas->lines.count, canvas->triangles.count};
    return NFK_OK;
}

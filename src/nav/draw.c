#include "nav/draw.h"

void nf_nav_draw(Canvas *canvas, nfk_world *world) {
    Nav nav = nf_nav_of(world);
    const Mesh *mesh = canvas->navmesh < nav.meshes->count ? &nav.meshes->items[canvas->navmesh] : NULL;
    if (begin_layer(canvas, NFK_DRAW_LEVEL)) nf_draw_level(canvas, nav.level);
    if (begin_layer(canvas, NFK_DRAW_NAVMESH) && mesh) nf_draw_mesh(canvas, mesh);
    if (begin_layer(canvas, NFK_DRAW_NAVMESH))
        nf_draw_pending_tiles(canvas, nav.level, &nav.dynamic->streaming.pending);
    if (begin_layer(canvas, NFK_DRAW_INDEX) && mesh) nf_draw_index(canvas, mesh);
    if (begin_layer(canvas, NFK_DRAW_GATES) && mesh) nf_draw_coarse_graph(canvas, nav.meshes, mesh);
    if (begin_layer(canvas, NFK_DRAW_TERRAIN) && mesh) nf_draw_terrain(canvas, nav.dynamic, mesh);
    if (begin_layer(canvas, NFK_DRAW_OBSTACLES)) nf_draw_obstacles(canvas, nav.dynamic);
    if (begin_layer(canvas, NFK_DRAW_LINKS)) nf_draw_links(canvas, nav.links, nav.dynamic, mesh);
}

// The parts of navigation's debug drawing.
#pragma once

#include "nav/nav.h"

void nf_draw_level(Canvas *canvas, const Level *level);
void nf_draw_pending_tiles(Canvas *canvas, const Level *level, const Indices *pending);
void nf_draw_mesh(Canvas *canvas, const Mesh *mesh);
void nf_draw_index(Canvas *canvas, const Mesh *mesh);
void nf_draw_coarse_graph(Canvas *canvas, const Meshes *meshes, const Mesh *mesh);
void nf_draw_terrain(Canvas *canvas, const DynamicLevel *dynamic, const Mesh *mesh);
void nf_draw_obstacles(Canvas *canvas, const DynamicLevel *dynamic);
void nf_draw_links(Canvas *canvas, const Links *links, const DynamicLevel *dynamic, const Mesh *mesh);

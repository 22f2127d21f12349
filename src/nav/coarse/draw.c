// Draws the coarse graph: its gates, and the ways between the gates of each region.
#include "nav/draw.h"
#include "nav/coarse/tile.h"

#define GATE_RADIUS 0.4 // metres
#define GATE_COLOUR 0x2a9d8fffU
#define WAY_COLOUR 0x2a9d8f50U

static Vec3 position_of_gate(const Mesh *mesh, Gate gate) {
    return position_of(mesh, (NavLocation){gate.at, mesh->edges.items[gate.edge].polygon});
}

static Vec3 middle_of(const Mesh *mesh, const HalfEdge *edge) {
    Point middle = point_of(mix(metres_of(edge->at), metres_of(edge_end(mesh, edge)), 0.5));
    return position_of(mesh, (NavLocation){middle, edge->polygon});
}

// The line passes the middle of each edge that the way crosses, so that it keeps to the ground.
static void draw_way(Canvas *canvas, const Mesh *mesh, const LiveTile *tile, uint32_t from, uint32_t to) {
    const CoarseTile *coarse = tile->coarse;
    Vec3 pen = position_of_gate(mesh, coarse->gates.items[from]);
    uint32_t polygon = mesh->edges.items[coarse->gates.items[from].edge].polygon;
    while (polygon != mesh->edges.items[coarse->gates.items[to].edge].polygon) {
        const CoarsePolygon *own = coarse_polygon(tile, polygon);
        const HalfEdge *edge =
            &edges_of(mesh, polygon)[coarse->ways.items[own->first_way + to - own->gates.first].edge];
        nf_draw_line(canvas, pen, middle_of(mesh, edge), WAY_COLOUR);
        pen = middle_of(mesh, edge);
        polygon = polygon_across(mesh, edge);
    }
    nf_draw_line(canvas, pen, position_of_gate(mesh, coarse->gates.items[to]), WAY_COLOUR);
}

static void draw_tile(Canvas *canvas, const Mesh *mesh, const LiveTile *tile) {
    for (uint32_t from = 0; from < tile->coarse->gates.count; from++) {
        Gate gate = tile->coarse->gates.items[from];
        Range region = coarse_polygon(tile, mesh->edges.items[gate.edge].polygon)->gates;
        nf_draw_disc(canvas, position_of_gate(mesh, gate), GATE_RADIUS, GATE_COLOUR);
        for (uint32_t to = from + 1; to < range_end(region); to++) draw_way(canvas, mesh, tile, from, to);
    }
}

// The graph is made when it is first needed. No result depends on when that is.
void nf_draw_coarse_graph(Canvas *canvas, const Meshes *meshes, const Mesh *mesh) {
    if (!nf_coarse_prepare(canvas->memory, meshes)) {
        canvas->out_of_memory = true;
        return;
    }
    for (const LiveTile *tile = NULL; (tile = nf_next_tile(mesh, tile));) draw_tile(canvas, mesh, tile);
}

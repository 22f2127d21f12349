#include "nav/query/locate.h"
#include "nav/query/walk.h"

#define SAME_SIZE 1e-6 // metres by which sizes may differ: a float's worth of rounding

const LiveTile *nf_next_tile(const Mesh *mesh, const LiveTile *after) {
    const TilePlaces *places = &mesh->navmesh->places;
    for (uint32_t i = after ? nf_places_position(places, tile_place(mesh, after)->at) + 1 : 0; i < places->order.count;
         i++) {
        const LiveTile *tile = mesh->tiles.items[places->order.items[i]];
        if (tile && tile->polygons.count > 0) return tile;
    }
    return NULL;
}

uint32_t nf_find_twin(const Mesh *mesh, const HalfEdge *edge) {
    NF_ASSERT(!knows_twin(edge) && edge->twin != NONE);
    return port_across(mesh, tile_of(mesh, edge->polygon), edge->twin - VARYING_TWIN)->edge;
}

// A point at a pinch or on a ledge belongs to only one side, so this walks to it from the middle of its polygon.
static bool find_on_cached_mesh(const Mesh *mesh, NavLocation location, NavLocation *cached) {
    Vec2 sum = {0};
    const HalfEdge *end = edges_end(mesh, location.polygon);
    for (const HalfEdge *edge = edges_of(mesh, location.polygon); edge < end; edge++)
        sum = add(sum, metres_of(edge->at));
    NavLocation middle = {point_of(scale(sum, 1.0 / mesh->polygons.items[location.polygon].edge_count)),
                          location.polygon};
    return nf_locate(cached_mesh(mesh), position_of(mesh, middle), 1e-3, cached) &&
           nf_walk(cached_mesh(mesh), cached, location.at);
}

bool nf_cached_location(const Mesh *mesh, NavLocation location, NavLocation *cached) {
    NF_ASSERT(mesh->polygons.items[location.polygon].edge_count > 0);
    if (differs_from_cached(mesh, tile_of(mesh, location.polygon)->slot))
        return find_on_cached_mesh(mesh, location, cached);
    *cached = (NavLocation){location.at, same_polygon_in(cached_mesh(mesh), location.polygon)};
    return true;
}

uint32_t nf_fan_first(const Mesh *mesh, uint32_t edge) {
    NF_ASSERT(mesh->edges.items[edge].polygon != NONE);
    const HalfEdge *edges = mesh->edges.items;
    uint32_t at = edge;
    while (edges[at].twin != NONE) {
        at = edges[twin_of(mesh, &edges[at])].next;
        if (at == edge) break;
    }
    return at;
}

FanSpan nf_fan_span(const Mesh *mesh, uint32_t first) {
    NF_ASSERT(mesh->edges.items[first].twin == NONE);
    const HalfEdge *edges = mesh->edges.items;
    Point at = edges[first].at;
    Point along_wall = offset(at, edge_end(mesh, &edges[first]));
    FanSpan span = FAN_CONVEX;
    for (uint32_t edge = first; edge != NONE; edge = fan_next(mesh, first, edge)) {
        Point spoke = offset(at, edges[edges[edge].previous].at);
        int64_t turn = exact_cross(along_wall, spoke);
        if (turn < 0) {
            span = FAN_REFLEX;
        } else if (turn == 0 && exact_dot(along_wall, spoke) > 0) {
            span = FAN_WHOLE;
        } else if (span != FAN_CONVEX) {
            return FAN_SPIRAL;
        }
    }
    return span;
}

uint32_t nf_find_pivot(const Mesh *mesh, const HalfEdge *edge) {
    uint32_t first = nf_fan_first(mesh, (uint32_t)(edge - mesh->edges.items));
    return mesh->edges.items[first].twin == NONE && nf_fan_span(mesh, first) != FAN_CONVEX ? first : NONE;
}

static double ceiling_of(const Mesh *mesh) {
    return mesh->height > 0 ? mesh->height : HUGE_VAL;
}

uint32_t nf_mesh_for(const Meshes *meshes, double radius, double height) {
    uint32_t best = NONE;
    for (uint32_t i = 0; i < meshes->count; i++) {
        const Mesh *mesh = &meshes->items[i];
        if (mesh->is_variant || fabs(mesh->radius - radius) > SAME_SIZE || ceiling_of(mesh) < height - SAME_SIZE)
            continue;
        if (best == NONE || ceiling_of(mesh) < ceiling_of(&meshes->items[best])) best = i;
    }
    return best;
}

uint32_t nf_mesh_fitting(const Meshes *meshes, double radius, double height) {
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < meshes->count; i++) {
        const Mesh *mesh = &meshes->items[i];
        if (mesh->radius >= radius - SAME_SIZE && ceiling_of(mesh) >= height - SAME_SIZE)
            least = min_of(least, max_of(mesh->radius, radius));
    }
    return nf_mesh_for(meshes, least, height);
}

// The edge of a polygon by which it is entered as a dead end, or NONE.
static uint32_t entrance_of(const Mesh *mesh, uint32_t polygon) {
    for (const HalfEdge *edge = edges_of(mesh, polygon); edge < edges_end(mesh, polygon); edge++) {
        if (edge->twin != NONE &&
            (edge->is_only_exit || (knows_twin(edge) && mesh->edges.items[edge->twin].to_dead_end)))
            return (uint32_t)(edge - mesh->edges.items);
    }
    return NONE;
}

bool nf_add_entrances(const Memory *memory, const Mesh *mesh, uint32_t polygon, Indices *entrances) {
    for (Range tile = tile_of(mesh, polygon)->polygons; range_holds(tile, polygon);) {
        uint32_t entrance = entrance_of(mesh, polygon);
        if (entrance == NONE) break;
        if (!ARRAY_PUSH(memory, entrances, entrance)) return false;
        polygon = polygon_across(mesh, &mesh->edges.items[entrance]);
    }
    return true;
}

#include "nav/query/walls.h"

#define QUICK_LOOK 16 // the most polygons, and the most walls, that a look keeps
#define WIDE_LOOK 64
#define FACING (-0.3) // two walls face each other if the cosine between the directions to them is below this

typedef struct {
    NearWall wall;
    Vec2 a, b; // its ends, in metres from the location
} NearEdge;

typedef struct {
    uint32_t polygons[WIDE_LOOK];
    NearEdge edges[WIDE_LOOK];
    uint32_t polygon_count, edge_count;
    uint32_t max; // the most polygons, and the most edges, to keep
} Surroundings;

static void add_polygon(Surroundings *around, uint32_t polygon) {
    for (uint32_t i = 0; i < around->polygon_count; i++) {
        if (around->polygons[i] == polygon) return;
    }
    if (around->polygon_count < around->max) around->polygons[around->polygon_count++] = polygon;
}

static void look_at_edge(const Mesh *mesh, const HalfEdge *edge, Point at, double reach, Surroundings *around) {
    Vec2 a = metres_of(offset(at, edge->at));
    Vec2 b = metres_of(offset(at, edge_end(mesh, edge)));
    Vec2 nearest = mix(a, b, nearest_share((Vec2){0}, a, b));
    if (dot(nearest, nearest) > reach * reach) return;
    if (edge->twin != NONE) {
        add_polygon(around, polygon_across(mesh, edge));
    } else if (around->edge_count < around->max) {
        double away = length(nearest);
        Vec2 normal = away > 1e-3 ? scale(nearest, 1 / away) : left_of(unit_or(sub(a, b), (Vec2){1, 0}));
        around->edges[around->edge_count++] = (NearEdge){{normal, away}, a, b};
    }
}

static void look_around(const Mesh *mesh, NavLocation location, double reach, uint32_t max, Surroundings *around) {
    float reach_units = (float)(reach * UNITS_PER_METRE);
    around->polygons[0] = location.polygon;
    around->polygon_count = 1;
    around->edge_count = 0;
    around->max = max;
    for (uint32_t i = 0; i < around->polygon_count; i++) {
        const HalfEdge *end = edges_end(mesh, around->polygons[i]);
        const HalfEdge *edge = end - 1;
        for (const HalfEdge *next = edges_of(mesh, around->polygons[i]); next < end; edge = next++) {
            // One branch drops both the edges that face away and those whose line is out of reach.
            float inside = (float)side(edge->at, next->at, location.at);
            if (inside * (reach_units * edge->length - inside) >= 0)
                look_at_edge(mesh, edge, location.at, reach, around);
        }
    }
}

static bool is_behind(const NearEdge *edge, const NearWall *wall) {
    return min_of(dot(edge->a, wall->normal), dot(edge->b, wall->normal)) >= wall->distance - 1e-3;
}

bool nf_near_walls(const Mesh *mesh, NavLocation location, double reach, NearWall walls[NEAR_WALLS]) {
    Surroundings around;
    look_around(mesh, location, reach, QUICK_LOOK, &around);
    for (uint32_t count = 0; count < NEAR_WALLS; count++) {
        const NearEdge *nearest = NULL;
        for (const NearEdge *edge = around.edges; edge < around.edges + around.edge_count; edge++) {
            if (count > 0 && is_behind(edge, &walls[0])) continue;
            if (!nearest || edge->wall.distance < nearest->wall.distance) nearest = edge;
        }
        if (!nearest) break;
        walls[count] = nearest->wall;
    }
    return around.edge_count > 0;
}

double nf_wall_clearance(const Mesh *mesh, NavLocation location, double max) {
    Surroundings around;
    look_around(mesh, location, max, WIDE_LOOK, &around);
    if (around.polygon_count == WIDE_LOOK || around.edge_count == WIDE_LOOK) return 0;
    for (uint32_t i = 0; i < around.edge_count; i++) max = min_of(max, around.edges[i].wall.distance);
    return max;
}

// The nearest wall that faces `facing`, or the nearest of all if that is null. Null if there is none.
static const NearWall *nearest_wall(const Surroundings *around, const NearWall *facing) {
    const NearWall *nearest = NULL;
    for (uint32_t i = 0; i < around->edge_count; i++) {
        const NearWall *wall = &around->edges[i].wall;
        if (facing && dot(wall->normal, facing->normal) > FACING) continue;
        if (!nearest || wall->distance < nearest->distance) nearest = wall;
    }
    return nearest;
}

bool nf_find_chord(const Mesh *mesh, NavLocation location, double widest, Chord *chord, double *clearance) {
    Surroundings around;
    look_around(mesh, location, widest, WIDE_LOOK, &around);
    const NearWall *first = nearest_wall(&around, NULL);
    const NearWall *second = first ? nearest_wall(&around, first) : NULL;
    *clearance = first ? first->distance : widest;
    if (!second) return false;
    Vec2 here = metres_of(location.at);
    *chord =
        (Chord){add(here, scale(first->normal, first->distance)), add(here, scale(second->normal, second->distance))};
    return distance(chord->a, chord->b) <= widest;
}

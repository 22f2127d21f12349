// Lower bounds on the length of a path, from each vertex's distance to a few landmarks (Goldberg and Harrelson, 2005):
// by the triangle inequality, two places are at least as far apart as their distances to a landmark differ.
//
// They are measured on the cached mesh, and hold on a carved one too, since obstacles only lengthen paths.
#pragma once

#include "nav/tangents/graph.h"

#define LANDMARK_COUNT 16
#define MAX_QUANTA 32000
#define MIN_QUANTUM 16.0 // lattice units: more than carving can bend a wall by
#define MAX_QUANTUM 1e9

// Goes before a loop over the landmarks, which GCC would unroll too early to vectorise it.
#if defined(__GNUC__) && !defined(__clang__)
#define KEEP_ROLLED _Pragma("GCC unroll 1")
#else
#define KEEP_ROLLED
#endif

// The distance to each landmark of the island, in whole quanta.
typedef struct {
    int16_t to[LANDMARK_COUNT];
} Distances;

struct Landmarks {
    double quantum;            // the unit of the distances, in lattice units
    ARRAY(Distances) vertices; // rounded down. The pivots come first, numbered as in the tangent graph
    Indices first_edges;       // of each vertex's fan
};

// Bounds on a location's distances to the landmarks. `below` is one quantum less than the least that each can be, which
// allows for the rounding of the distance that it is compared with.
typedef struct {
    Distances below, max;
} LandmarkBounds;

// Gives a cached mesh its landmarks, unless it is too large to measure quickly. Returns false without memory.
bool nf_landmarks_place(const Memory *memory, Mesh *mesh);

// Gives a cached mesh a table of zeros, and numbers its vertices. Returns false without memory.
bool nf_landmarks_begin(const Memory *memory, Mesh *cached);

// Passes whether the mesh has landmarks, and their distances if so, which take longer to measure than to read.
void nf_landmarks_serialise(Archive *archive, Mesh *baked);
void nf_landmarks_free(const Memory *memory, Mesh *mesh);

// Gives the half-edges of a live tile the numbers of their vertices in the cached mesh.
void nf_landmarks_match_tile(Navmesh *navmesh, const LiveTile *tile);

// Bounds a location's distances by the vertices of its polygon. Returns false if the mesh has no landmarks, or if they
// do not hold because it has new ground.
bool nf_landmark_bounds(const Mesh *mesh, NavLocation location, LandmarkBounds *bounds);

// The same, whether they hold or not: see openings.h.
bool nf_cached_bounds(const Mesh *mesh, NavLocation location, LandmarkBounds *bounds);

// Bounds the distances of a point of a half-edge's polygon, best if it is on that edge. The mesh must have landmarks.
LandmarkBounds nf_bounds_on_edge(const Mesh *mesh, const HalfEdge *edge, Point at);

// Tightens a location's bounds by the other vertices in sight of it. Returns how many polygons it visited.
uint32_t nf_tighten_landmark_bounds(const Mesh *mesh, NavLocation location, LandmarkBounds *bounds);

// A lower bound on the length of a path between two places with these bounds, in lattice units.
static inline double bound_between(const Landmarks *landmarks, const LandmarkBounds *a, const LandmarkBounds *b) {
    int16_t quanta = 0;
    KEEP_ROLLED
    for (int i = 0; i < LANDMARK_COUNT; i++) {
        int16_t away = (int16_t)(a->below.to[i] + 1 - b->max.to[i]);
        int16_t towards = (int16_t)(b->below.to[i] + 1 - a->max.to[i]);
        if (away > quanta) quanta = away;
        if (towards > quanta) quanta = towards;
    }
    return quanta * landmarks->quantum;
}

// A lower bound on the length of any path between two locations on one island, in lattice units.
double nf_distance_bound(const Mesh *mesh, NavLocation a, NavLocation b);

// The next three bound the length to a goal by the landmarks alone: from a baked vertex, from a vertex that carving has
// made, and from either.

static inline double bound_from_vertex(const Landmarks *landmarks, uint32_t vertex, const LandmarkBounds *goal) {
    const int16_t *to = landmarks->vertices.items[vertex].to;
    int16_t quanta = 0;
    KEEP_ROLLED
    for (int i = 0; i < LANDMARK_COUNT; i++) {
        int16_t away = (int16_t)(goal->below.to[i] - to[i]);
        int16_t towards = (int16_t)(to[i] - goal->max.to[i]);
        if (away > quanta) quanta = away;
        if (towards > quanta) quanta = towards;
    }
    return quanta * landmarks->quantum;
}

double nf_bound_from_new_vertex(const Mesh *mesh, const HalfEdge *edge, const LandmarkBounds *goal);

static inline double bound_from_edge_start(const Mesh *mesh, const HalfEdge *edge, const LandmarkBounds *goal) {
    if (edge->vertex == NONE) return nf_bound_from_new_vertex(mesh, edge, goal);
    return bound_from_vertex(cached_mesh(mesh)->landmarks, edge->vertex, goal);
}

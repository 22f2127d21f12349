// The tangent graph (Liu and Arimoto, 1992) holds every leg that a shortest path can have between two bends: each line
// of sight between two pivots that is tangent at both. It is a cache of the baked tiles, as the landmarks are.
//
// Most lines graze one corner and then run into a wall, so they serve only trips that end nearby. Each line therefore
// has a reach (after Gutman, 2004, and Oh and Leong, 2017): the length of the longest taut path that starts with it.
// A search that is farther than that from its goal leaves the line out, and so passes ragged walls as if they were
// smooth.
//
//   sweep.c   finds what a pivot sees along its tangents
//   lines.c   finds the lines
//   reach.c   measures their reach
//   graph.c   builds and saves the graph
//   search.c  searches it
#pragma once

#include "nav/mesh/mesh.h"
#include "nav/tangents/angles.h"

#define PIVOT_BITS 18
#define MAX_PIVOTS (1U << PIVOT_BITS)

// Reaches and depths are whole metres, rounded up. This one stands for any that is greater.
#define ENDLESS ((1U << (32 - PIVOT_BITS)) - 1)

// A pivot's tangents lie in its two flanks, each of which runs from one of its walls round to the line of the other.
typedef enum { FIRST_FLANK, LAST_FLANK, FLANKS } Flank;

// A "turn" is an angle at a pivot, leftwards from its first wall.
typedef struct {
    NavLocation location;
    uint32_t edge;           // the first of its fan
    uint32_t wall;           // the angle of that half-edge
    uint32_t first_line;     // its lines are sorted by the turn at which they leave
    uint16_t span;           // the coarse turn of its last wall
    uint16_t depths[FLANKS]; // how far it sees in each
} Pivot;

// It has no pivot between its ends.
typedef struct {
    unsigned to : PIVOT_BITS;
    unsigned reach : 32 - PIVOT_BITS;
    uint16_t leaves, arrives; // coarse turns, at its start and its end
} Tangent;

struct TangentGraph {
    ARRAY(Pivot) pivots; // and one more, to end the last one's lines
    ARRAY(Tangent) lines;
};

typedef struct {
    uint32_t pivots;
    uint64_t views; // of a polygon from a pivot
    // A level is refused as soon as its views are ahead of its pivots by this share of their limit. At 1, only the
    // limit itself counts.
    double head_start;
} GraphLimits;

// Gives a cached mesh its graph. Returns NFK_OK, NFK_LIMIT, NFK_NO_MEMORY, or NFK_INVALID if the mesh spirals
// round a vertex.
nfk_status nf_tangents_build(const Memory *memory, Mesh *cached, GraphLimits limits);

// Passes whether the mesh has a graph, and its lines if so, which take longer to find than to read.
void nf_tangents_serialise(Archive *archive, Mesh *cached);
void nf_tangents_free(const Memory *memory, Mesh *cached);

// For graph.c. The second returns false without memory.
nfk_status nf_tangents_find_lines(const Memory *memory, const Mesh *cached, GraphLimits limits);
bool nf_tangents_measure_reaches(const Memory *memory, TangentGraph *graph);

// The reach of a path that arrives at a pivot with a coarse turn, from the pivot on.
uint32_t nf_reach_beyond(const TangentGraph *graph, uint32_t pivot, uint32_t arrives);

// Whether a half-edge is the one that names a pivot. Pivots are numbered in the order of these half-edges.
static inline bool names_pivot(const Mesh *mesh, const HalfEdge *edge) {
    return edge->twin == NONE && pivot_of(mesh, edge) != NONE;
}

static inline uint32_t pivot_count(const TangentGraph *graph) {
    return graph->pivots.count - 1;
}

static inline uint32_t turn_at(const Pivot *pivot, Point direction) {
    return (angle_of(direction) - pivot->wall) % FULL_TURN;
}

// Whether a pivot is the tip of a wall with no thickness, such as a ledge.
static inline bool is_tip(const Pivot *pivot) {
    return pivot->span == FULL_TURN >> COARSE_BITS;
}

// How far a path that arrives with a coarse turn can go on without bending again.
static inline uint32_t depth_beyond(const Pivot *pivot, uint32_t arrives) {
    uint32_t first = (int)arrives >= TAUT_TURN ? pivot->depths[FIRST_FLANK] : 0;
    uint32_t last = (int)arrives + TAUT_TURN <= pivot->span ? pivot->depths[LAST_FLANK] : 0;
    return first > last ? first : last;
}

// A taut path that arrives in one flank leaves by the other, so it can take only a pivot's first few lines or its last
// few. These tell whether a line is among them.

static inline bool turns_to_first_wall(uint32_t arrives, const Tangent *line) {
    return (int)line->leaves <= (int)arrives - TAUT_TURN;
}

static inline bool turns_to_last_wall(uint32_t arrives, const Tangent *line) {
    return (int)line->leaves >= (int)arrives + TAUT_TURN;
}

// A length in lattice units, as a reach that is no shorter.
static inline uint32_t reach_for(double units) {
    return (uint32_t)min_of(to_metres(units) + 1.01, ENDLESS);
}

// The least reach that serves a trip of at least this many lattice units.
static inline uint32_t reach_needed(double units) {
    return (uint32_t)min_of(to_metres(units), ENDLESS);
}

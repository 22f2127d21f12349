// What the builders of scenery share.
#pragma once

#include "scenery/props.h"
#include "scenery/scenery.h"

#define CHUNKS_ACROSS 16

// Level things lie at these heights above the ground, so that none flickers through another.
#define LAND_LEVEL (-0.14f)
#define FIELD_LEVEL (-0.11f)
#define SHORE_LEVEL (-0.08f)
#define WATER_LEVEL (-0.05f)

typedef enum { LAYER_SOLID, LAYER_MARKINGS, LAYER_GROUND, LAYER_WATER, LAYER_COUNT } Layer;

typedef struct {
    Model *near, *far; // the second may be null
    Place place;
    Colour tint;
    float radius;
} Prop;

// What takes up the ground, as bits.
enum { USE_WAY = 1, USE_WATER = 2, USE_HOUSE = 4, USE_PLANT = 8, USE_ANY = 0xff };

typedef struct {
    uint8_t *cells;
    int columns, rows;
    vec3s corner;
    float cell_size;
} Plot;

typedef LIST(vec3s) Points;

typedef struct {
    nfk_lane_info info;
    float width;           // metres
    uint32_t first, count; // of `lane_points`
} Lane;

static inline bool lane_is_for_cars(const Lane *lane) {
    return lane->info.type <= NFK_LANE_TURN && (lane->info.users & NFK_USER_ROAD);
}

typedef struct {
    uint32_t type;
    float length, width;
    Points points;
} Course;

struct Scenery {
    SceneryStyle style;
    Bounds bounds, level_bounds;
    float ground; // its height
    bool has_level;
    bool is_one_sided; // as a 3D level is drawn, so that the camera sees in through its ceilings

    Points surface; // three corners for each triangle of a level that is not flat
    LIST(Lane) lanes;
    Points lane_points;
    LIST(Course) courses;

    Mesh chunks[LAYER_COUNT][CHUNKS_ACROSS * CHUNKS_ACROSS]; // so that most of a large world is out of sight
    Mesh land, sea;
    LIST(Prop) props;
    Plot plot;
};

// The mesh of the chunk in which a point lies.
Mesh *scenery_mesh(Scenery *scenery, Layer layer, vec3s near);

// A level strip along a line, between two distances to its right, and `lift` above it.
typedef struct {
    Layer layer;
    float left, right, lift;
    Colour colour;
} Ribbon;

void add_ribbon(Scenery *scenery, const vec3s *points, uint32_t count, Ribbon ribbon);

// Walks a line: each call goes `stride` farther and gives the place there, until it returns false at the end.
typedef struct {
    const vec3s *points;
    uint32_t count, segment;
    float along; // that segment
} Walk;

bool walk_on(Walk *walk, float stride, Place *place);

void plot_open(Plot *plot, Bounds bounds);
void plot_mark(Plot *plot, vec3s centre, float radius, uint8_t use);
void plot_mark_line(Plot *plot, const vec3s *points, uint32_t count, float radius, uint8_t use);
void plot_mark_box(Plot *plot, Bounds box, uint8_t use);
bool plot_has(const Plot *plot, vec3s centre, float radius, uint8_t uses);

// The stages of building, in order. Reading also finds the bounds and the ground's height.
void read_level(Scenery *scenery, Stage *stage);
void read_traffic(Scenery *scenery, Stage *stage);
void build_level(Scenery *scenery, Stage *stage);
void build_roads(Scenery *scenery);
void build_land(Scenery *scenery); // with the sea and runways
void build_town(Scenery *scenery);
void plant_countryside(Scenery *scenery);

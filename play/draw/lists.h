// The lists that draw.h fills and gl/ renders.
#pragma once

#include "draw/draw.h"

typedef struct {
    Place place;
    Colour tint;
} Instance;

typedef enum { SURFACE_SOLID, SURFACE_GROUND, SURFACE_WATER } Surface;

typedef struct {
    Mesh *mesh;
    Surface surface;
    vec3s centre; // of a sphere round the mesh
    float radius;
    LIST(Instance) instances;
} Batch;

typedef struct {
    Model *model;
    Batch batch;
} ModelBatch;

typedef struct {
    vec3s at;
    Colour colour; // already multiplied by its alpha, so that one with none adds light
} FlatVertex;

#define MOST_MODELS 1024

struct Draw {
    Place eye;
    float distance;     // from the eye to what it looks at
    float focal_length; // in the interface's points
    vec2s slope;        // of the view's right and top edges
    float left_slope;
    float near, far; // all is haze at `far`
    float time;      // seconds, for ripples
    Weather weather;

    ModelBatch models[MOST_MODELS]; // a hash table, which lasts from frame to frame
    LIST(Batch) meshes;             // with lists to use again beyond `mesh_count`
    uint32_t mesh_count;
    LIST(FlatVertex) flats;
};

Draw *draw_create(void);
void draw_destroy(Draw *draw);

// Empties the lists for a new frame.
void draw_begin(Draw *draw, const Camera *camera, double time);

// How far in front of the eye a point is.
static inline float depth_of(const Draw *draw, vec3s point) {
    return glms_vec3_dot(glms_vec3_sub(point, draw->eye.at), draw->eye.forward);
}

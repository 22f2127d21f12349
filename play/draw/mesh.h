// Low-poly models made in code. Every face is flat and has one colour.
//
//     static void mushroom(Mesh *mesh) {
//         mesh_cylinder(mesh, V3(0, 0, 0), V3(0, 0.3f, 0), 0.1f, 0.08f, 6, CREAM);
//         mesh_cone(mesh, V3(0, 0.3f, 0), V3(0, 0.5f, 0), 0.3f, 8, TINT);
//     }
//     draw_model(draw, mushroom, place_at(spot), RED);
#pragma once

#include "base/list.h"
#include "base/palette.h"
#include "base/space.h"

// Meshes are opaque, so a colour's alpha byte says what the surface is like.
enum { FINISH_PLAIN = 0xff, FINISH_TINTED = 1, FINISH_GLOWING = 2, FINISH_MOTTLED = 4 };

#define FINISHED(colour, finish) (((colour) & ~0xffU) | (finish))
#define TINT FINISHED(WHITE, FINISH_TINTED)              // takes the colour that the model is drawn with
#define TINTED(colour) FINISHED(colour, FINISH_TINTED)   // multiplied by it: TINTED(STONE) is a darker shade
#define GLOWING(colour) FINISHED(colour, FINISH_GLOWING) // ignores light and shadow
#define GLOWING_TINT FINISHED(WHITE, FINISH_GLOWING | FINISH_TINTED) // a lamp
#define MOTTLED(colour) FINISHED(colour, FINISH_MOTTLED)             // in blocks of slightly different tones

typedef struct {
    vec3s at;
    int8_t normal[4];
    Colour colour;
} MeshVertex;

typedef struct {
    Place place; // applied to the shapes that are added; change it to tilt a part. It may mirror
    LIST(MeshVertex) vertices;
    LIST(uint32_t) indices;
    Bounds bounds;
    uint64_t identity; // given when it is first drawn, after which it must not change
} Mesh;

Mesh mesh_empty(void);
void mesh_free(Mesh *mesh);

// A convex face, seen only from the side on which its corners run anticlockwise.
void mesh_face(Mesh *mesh, const vec3s *corners, uint32_t count, Colour colour);

// The same, seen from both sides: a sail, a wing, a flag.
void mesh_sheet(Mesh *mesh, const vec3s *corners, uint32_t count, Colour colour);

void mesh_box(Mesh *mesh, vec3s centre, vec3s size, Colour colour);

// A box whose top differs from its base, each given by its centre and its size along X and Z. With a top of no
// width it is a roof, and with none at all a pyramid.
void mesh_taper(Mesh *mesh, vec3s base, vec2s base_size, vec3s top, vec2s top_size, Colour colour);

// Along any line, with a radius at each end.
void mesh_cylinder(Mesh *mesh, vec3s from, vec3s to, float from_radius, float to_radius, uint32_t sides, Colour colour);
void mesh_cone(Mesh *mesh, vec3s base, vec3s tip, float radius, uint32_t sides, Colour colour);

// With a radius along each axis. 6 to 8 sides suit a head.
void mesh_sphere(Mesh *mesh, vec3s centre, vec3s radii, uint32_t sides, Colour colour);

// A profile of (radius, height) points from the bottom up, turned about the upright through `base`: a robe, a barrel.
void mesh_lathe(Mesh *mesh, vec3s base, const vec2s *profile, uint32_t count, uint32_t sides, Colour colour);

// An outline of (x, z) points, which may be concave and in either winding, as a level face or from one height to
// another.
void mesh_floor(Mesh *mesh, const vec2s *outline, uint32_t count, float y, Colour colour);
void mesh_prism(Mesh *mesh, const vec2s *outline, uint32_t count, float bottom, float top, Colour colour);
void mesh_sides(Mesh *mesh, const vec2s *outline, uint32_t count, float bottom, float top, Colour colour); // no lids

// Its sign tells the winding.
float outline_area(const vec2s *outline, uint32_t count);

// A side view of (x, y) points, made solid from z = `left` to z = `right`: a car's body, a blade.
void mesh_extrude(Mesh *mesh, const vec2s *profile, uint32_t count, float left, float right, Colour colour);

// A model is the function that builds it. It is called once, when the model is first drawn.
typedef void Model(Mesh *mesh);

// Builds a model into a larger mesh, with its tint fixed.
void mesh_add(Mesh *mesh, Model *model, Place place, Colour tint);

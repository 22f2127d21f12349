// The shapes that are made from an outline, which is cut into triangles by clipping its ears.
#include <string.h>

#include "draw/mesh.h"

static float turn_at(vec2s a, vec2s b, vec2s c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

float outline_area(const vec2s *outline, uint32_t count) {
    float twice = 0;
    for (uint32_t i = 2; i < count; i++) twice += turn_at(outline[0], outline[i - 1], outline[i]);
    return twice / 2;
}

// A copy whose area is positive, to be freed.
static vec2s *wound(const vec2s *outline, uint32_t count) {
    vec2s *ring = allocate_zeroed(count, sizeof *ring);
    bool reverses = outline_area(outline, count) < 0;
    for (uint32_t i = 0; i < count; i++) ring[i] = outline[reverses ? count - 1 - i : i];
    return ring;
}

static bool is_ear(const vec2s *ring, uint32_t count, vec2s a, vec2s b, vec2s c) {
    if (turn_at(a, b, c) < 0) return false;
    for (const vec2s *p = ring; p < ring + count; p++) {
        if (turn_at(a, b, *p) > 0 && turn_at(b, c, *p) > 0 && turn_at(c, a, *p) >= 0) return false;
    }
    return true;
}

static vec3s lifted(vec2s point, float y) {
    return V3(point.x, y, point.y);
}

static void fill(Mesh *mesh, const vec2s *outline, uint32_t count, float y, bool faces_up, Colour colour) {
    vec2s *ring = wound(outline, count);
    for (uint32_t i = 0, refused = 0; count >= 3; i %= count) {
        vec2s a = ring[(i + count - 1) % count], b = ring[i], c = ring[(i + 1) % count];
        // Rounding can leave no true ear; then any corner goes, so that this always ends.
        if (refused < count && !is_ear(ring, count, a, b, c)) {
            refused++, i++;
            continue;
        }
        const vec3s corners[] = {lifted(faces_up ? c : a, y), lifted(b, y), lifted(faces_up ? a : c, y)};
        mesh_face(mesh, corners, 3, colour);
        memmove(ring + i, ring + i + 1, (--count - i) * sizeof *ring);
        refused = 0;
    }
    free(ring);
}

void mesh_floor(Mesh *mesh, const vec2s *outline, uint32_t count, float y, Colour colour) {
    fill(mesh, outline, count, y, true, colour);
}

void mesh_sides(Mesh *mesh, const vec2s *outline, uint32_t count, float bottom, float top, Colour colour) {
    vec2s *ring = wound(outline, count);
    for (uint32_t i = 0; i < count; i++) {
        vec2s a = ring[i], b = ring[(i + 1) % count];
        mesh_face(mesh, (vec3s[]){lifted(b, bottom), lifted(a, bottom), lifted(a, top), lifted(b, top)}, 4, colour);
    }
    free(ring);
}

void mesh_prism(Mesh *mesh, const vec2s *outline, uint32_t count, float bottom, float top, Colour colour) {
    mesh_sides(mesh, outline, count, fminf(bottom, top), fmaxf(bottom, top), colour);
    fill(mesh, outline, count, fmaxf(bottom, top), true, colour);
    fill(mesh, outline, count, fminf(bottom, top), false, colour);
}

void mesh_extrude(Mesh *mesh, const vec2s *profile, uint32_t count, float left, float right, Colour colour) {
    Place outer = mesh->place;
    mesh->place.up = outer.right;
    mesh->place.right = outer.up;
    mesh_prism(mesh, profile, count, left, right, colour);
    mesh->place = outer;
}

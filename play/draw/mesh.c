// Faces, and the shapes that are made of rings.
#include "draw/mesh.h"

#define MOST_SIDES 32

Mesh mesh_empty(void) {
    return (Mesh){.place = place_at(V3(0, 0, 0)), .bounds = BOUNDS_EMPTY};
}

void mesh_free(Mesh *mesh) {
    LIST_FREE(&mesh->vertices);
    LIST_FREE(&mesh->indices);
    *mesh = mesh_empty();
}

// The sum over a fan, so that repeated corners do no harm. Its length is twice the face's area.
static vec3s normal_of(const MeshVertex *corners, uint32_t count) {
    vec3s sum = V3(0, 0, 0);
    for (uint32_t i = 2; i < count; i++) {
        vec3s a = glms_vec3_sub(corners[i - 1].at, corners[0].at), b = glms_vec3_sub(corners[i].at, corners[0].at);
        sum = glms_vec3_add(sum, glms_vec3_cross(a, b));
    }
    return sum;
}

static void add_face(Mesh *mesh, const vec3s *corners, uint32_t count, Colour colour, bool reversed) {
    Place place = mesh->place;
    reversed ^= glms_vec3_dot(glms_vec3_cross(place.forward, place.up), place.right) < 0;
    uint32_t first = mesh->vertices.count;
    LIST_RESERVE(&mesh->vertices, first + count);
    MeshVertex *added = mesh->vertices.items + first;
    for (uint32_t i = 0; i < count; i++) {
        added[i] = (MeshVertex){.at = place_point(place, corners[reversed ? count - 1 - i : i]), .colour = colour};
    }
    vec3s normal = normal_of(added, count);
    float length = glms_vec3_norm(normal);
    if (!(length > 1e-9f)) return;
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) added[i].normal[axis] = (int8_t)(127 * normal.raw[axis] / length);
        bounds_add(&mesh->bounds, added[i].at);
        if (i < 2) continue;
        LIST_PUSH(&mesh->indices, first);
        LIST_PUSH(&mesh->indices, first + i - 1);
        LIST_PUSH(&mesh->indices, first + i);
    }
    mesh->vertices.count += count;
}

void mesh_face(Mesh *mesh, const vec3s *corners, uint32_t count, Colour colour) {
    add_face(mesh, corners, count, colour, false);
}

void mesh_sheet(Mesh *mesh, const vec3s *corners, uint32_t count, Colour colour) {
    add_face(mesh, corners, count, colour, false);
    add_face(mesh, corners, count, colour, true);
}

// Its corners run anticlockwise, seen from the ring that comes after it.
typedef struct {
    vec3s corners[MOST_SIDES];
    uint32_t count;
} Ring;

static void join_rings(Mesh *mesh, const Ring *low, const Ring *high, Colour colour) {
    for (uint32_t i = 0; i < low->count; i++) {
        uint32_t next = (i + 1) % low->count;
        vec3s side[] = {low->corners[i], low->corners[next], high->corners[next], high->corners[i]};
        bool is_pointed = glms_vec3_eqv(side[2], side[3]), stands_on_point = glms_vec3_eqv(side[0], side[1]);
        mesh_face(mesh, side + stands_on_point, is_pointed || stands_on_point ? 3 : 4, colour);
    }
}

static void close_rings(Mesh *mesh, const Ring *low, const Ring *high, Colour colour) {
    add_face(mesh, low->corners, low->count, colour, true);
    add_face(mesh, high->corners, high->count, colour, false);
}

static Ring rectangle(vec3s centre, vec2s size) {
    float x = size.x / 2, z = size.y / 2;
    Ring ring = {{V3(x, 0, z), V3(x, 0, -z), V3(-x, 0, -z), V3(-x, 0, z)}, 4};
    for (int i = 0; i < 4; i++) ring.corners[i] = glms_vec3_add(ring.corners[i], centre);
    return ring;
}

void mesh_taper(Mesh *mesh, vec3s base, vec2s base_size, vec3s top, vec2s top_size, Colour colour) {
    Ring rings[] = {rectangle(base, base_size), rectangle(top, top_size)};
    int low = top.y < base.y;
    join_rings(mesh, &rings[low], &rings[!low], colour);
    close_rings(mesh, &rings[low], &rings[!low], colour);
}

void mesh_box(Mesh *mesh, vec3s centre, vec3s size, Colour colour) {
    vec2s plan = V2(size.x, size.z);
    mesh_taper(mesh, raised(centre, -size.y / 2), plan, raised(centre, size.y / 2), plan, colour);
}

// A side, not a corner, faces along the first of the two directions across the axis, so four sides make a square beam.
static Ring circle(vec3s centre, vec3s axis, float radius, uint32_t sides) {
    vec3s across = fabsf(axis.y) > 0.95f ? V3(1, 0, 0) : V3(0, 1, 0);
    vec3s second = glms_vec3_normalize(glms_vec3_cross(axis, across)), first = glms_vec3_cross(second, axis);
    Ring ring = {.count = sides < MOST_SIDES ? sides : MOST_SIDES};
    for (uint32_t i = 0; i < ring.count; i++) {
        float angle = TURN * ((float)i + 0.5f) / (float)ring.count;
        ring.corners[i] = stepped(stepped(centre, first, radius * cosf(angle)), second, radius * sinf(angle));
    }
    return ring;
}

void mesh_cylinder(Mesh *mesh, vec3s from, vec3s to, float from_radius, float to_radius, uint32_t sides,
                   Colour colour) {
    vec3s axis = glms_vec3_normalize(glms_vec3_sub(to, from));
    Ring low = circle(from, axis, from_radius, sides), high = circle(to, axis, to_radius, sides);
    join_rings(mesh, &low, &high, colour);
    close_rings(mesh, &low, &high, colour);
}

void mesh_cone(Mesh *mesh, vec3s base, vec3s tip, float radius, uint32_t sides, Colour colour) {
    mesh_cylinder(mesh, base, tip, radius, 0, sides, colour);
}

void mesh_lathe(Mesh *mesh, vec3s base, const vec2s *profile, uint32_t count, uint32_t sides, Colour colour) {
    Ring first = circle(raised(base, profile[0].y), V3(0, 1, 0), profile[0].x, sides), low = first;
    for (uint32_t i = 1; i < count; i++) {
        Ring high = circle(raised(base, profile[i].y), V3(0, 1, 0), profile[i].x, sides);
        join_rings(mesh, &low, &high, colour);
        low = high;
    }
    close_rings(mesh, &first, &low, colour);
}

void mesh_sphere(Mesh *mesh, vec3s centre, vec3s radii, uint32_t sides, Colour colour) {
    vec2s profile[MOST_SIDES / 2 + 2];
    uint32_t bands = (sides < MOST_SIDES ? sides : MOST_SIDES) / 2 + 1;
    for (uint32_t i = 0; i <= bands; i++) {
        float angle = GLM_PIf * (float)i / (float)bands;
        profile[i] = V2(i == bands ? 0 : sinf(angle), -cosf(angle));
    }
    Place outer = mesh->place;
    mesh->place = place_stretched(place_moved(outer, centre), radii);
    mesh_lathe(mesh, V3(0, 0, 0), profile, bands + 1, sides, colour);
    mesh->place = outer;
}

static Colour with_tint(Colour colour, Colour tint) {
    uint32_t finish = colour & 0xff;
    if (finish == FINISH_PLAIN || !(finish & FINISH_TINTED)) return colour;
    Colour product = finish & ~(uint32_t)FINISH_TINTED;
    for (int shift = 8; shift < 32; shift += 8) {
        product |= (colour >> shift & 0xff) * (tint >> shift & 0xff) / 255 << shift;
    }
    return product;
}

void mesh_add(Mesh *mesh, Model *model, Place place, Colour tint) {
    Mesh part = mesh_empty();
    model(&part);
    for (uint32_t i = 0; i < part.indices.count; i += 3) {
        vec3s corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = place_point(place, part.vertices.items[part.indices.items[i + k]].at);
        }
        mesh_face(mesh, corners, 3, with_tint(part.vertices.items[part.indices.items[i]].colour, tint));
    }
    mesh_free(&part);
}

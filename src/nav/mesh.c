#include "nav/mesh.h"

#include "nav/landmarks.h"

#define SAME_SIZE 1e-6 // metres by which sizes may differ: a float's worth of rounding

static Box face_box(const Soup *soup, const Face *face) {
    return box_of(&soup->points.items[face->first_point], face->point_count);
}

static uint32_t tile_of_face(const Mesh *mesh, uint32_t face) {
    Box tiles = nf_tiles_under(face_box(&mesh->soup, &mesh->soup.faces.items[face]), mesh->soup.tile_bits);
    return tile_index(mesh, tiles.low.x, tiles.low.z);
}

// A counting sort of the faces by tile.
static bool sort_into_tiles(const Memory *memory, Mesh *mesh, Indices *order) {
    const Soup *soup = &mesh->soup;
    mesh->tiles = nf_tiles_under(box_of(soup->points.items, soup->points.count), soup->tile_bits);
    uint32_t tile_count = tile_index(mesh, mesh->tiles.high.x, mesh->tiles.high.z) + 1;
    if (!ARRAY_RESIZE(memory, &mesh->tile_starts, tile_count + 1) || !ARRAY_RESIZE(memory, order, soup->faces.count) ||
        !ARRAY_RESIZE(memory, &mesh->polygons, soup->faces.count) ||
        !ARRAY_RESIZE(memory, &mesh->boxes, soup->faces.count)) {
        return false;
    }
    uint32_t *starts = mesh->tile_starts.items;
    for (uint32_t face = 0; face < soup->faces.count; face++) starts[tile_of_face(mesh, face)]++;
    for (uint32_t tile = 1; tile <= tile_count; tile++) starts[tile] += starts[tile - 1];
    for (uint32_t face = soup->faces.count; face-- > 0;) {
        uint32_t polygon = --starts[tile_of_face(mesh, face)];
        order->items[polygon] = face;
        mesh->polygons.items[polygon] = (Polygon){.island = NONE, .surface = soup->faces.items[face].surface};
        mesh->boxes.items[polygon] = face_box(soup, &soup->faces.items[face]);
    }
    return true;
}

uint32_t nf_fan_first(const Mesh *mesh, uint32_t corner) {
    const Corner *corners = mesh->corners.items;
    uint32_t at = corner;
    while (corners[at].twin != NONE) {
        at = corners[corners[at].twin].next;
        if (at == corner) break;
    }
    return at;
}

// Whether the fan that starts at a wall spans more than a straight angle.
static bool juts_out(const Mesh *mesh, uint32_t first) {
    const Corner *corners = mesh->corners.items;
    Point at = corners[first].at;
    Point along_wall = offset(at, edge_end(mesh, &corners[first]));
    for (uint32_t corner = first; corner != NONE; corner = fan_next(mesh, first, corner)) {
        Point spoke = offset(at, corners[corners[corner].previous].at);
        int64_t turn = exact_cross(along_wall, spoke);
        if (turn < 0 || (turn == 0 && exact_dot(along_wall, spoke) > 0)) return true;
    }
    return false;
}

static void mark_pivots(Mesh *mesh) {
    for (uint32_t first = 0; first < mesh->corners.count; first++) {
        if (mesh->corners.items[first].twin != NONE || !juts_out(mesh, first)) continue;
        for (uint32_t corner = first; corner != NONE; corner = fan_next(mesh, first, corner)) {
            mesh->corners.items[corner].pivot = first;
        }
    }
}

// `stack` has room for every polygon.
static void flood_island(Mesh *mesh, uint32_t seed, uint32_t *stack) {
    Polygon *polygons = mesh->polygons.items;
    uint32_t depth = 0;
    stack[depth++] = seed;
    polygons[seed].island = mesh->island_count;
    while (depth > 0) {
        uint32_t polygon = stack[--depth];
        for (const Corner *corner = corners_of(mesh, polygon); corner < corners_end(mesh, polygon); corner++) {
            if (corner->twin == NONE) continue;
            polygons[polygon].exits++;
            uint32_t neighbour = polygon_across(mesh, corner);
            if (polygons[neighbour].island != NONE) continue;
            polygons[neighbour].island = mesh->island_count;
            stack[depth++] = neighbour;
        }
    }
    mesh->island_count++;
}

bool nf_mesh_link(const Memory *memory, Mesh *mesh) {
    Indices scratch = {0};
    bool linked = sort_into_tiles(memory, mesh, &scratch) && nf_mesh_stitch(memory, mesh, scratch.items);
    if (linked) mark_pivots(mesh);
    for (uint32_t polygon = 0; linked && polygon < mesh->polygons.count; polygon++) {
        if (mesh->polygons.items[polygon].island == NONE) flood_island(mesh, polygon, scratch.items);
    }
    ARRAY_FREE(memory, &scratch);
    return linked && nf_landmarks_place(memory, mesh);
}

void nf_mesh_code(Codec *codec, Mesh *mesh) {
    nf_code_double(codec, &mesh->radius, 0, NFK_MAX_RADIUS);
    nf_code_double(codec, &mesh->height, 0, NFK_MAX_COORDINATE);
    nf_code_double(codec, &mesh->step, 0, NFK_MAX_COORDINATE);
    nf_soup_code(codec, &mesh->soup);
    if (is_reading(codec) && codec->status == NFK_OK) nf_code_allocated(codec, nf_mesh_link(codec->memory, mesh));
}

void nf_mesh_free(const Memory *memory, Mesh *mesh) {
    nf_landmarks_free(memory, mesh);
    nf_soup_free(memory, &mesh->soup);
    ARRAY_FREE(memory, &mesh->tile_starts);
    ARRAY_FREE(memory, &mesh->polygons);
    ARRAY_FREE(memory, &mesh->boxes);
    ARRAY_FREE(memory, &mesh->corners);
}

static double ceiling_of(const Mesh *mesh) {
    return mesh->height > 0 ? mesh->height : HUGE_VAL;
}

uint32_t nf_mesh_for(const Meshes *meshes, double radius, double height) {
    uint32_t best = NONE;
    for (uint32_t i = 0; i < meshes->count; i++) {
        const Mesh *mesh = &meshes->items[i];
        if (fabs(mesh->radius - radius) > SAME_SIZE || ceiling_of(mesh) < height - SAME_SIZE) continue;
        if (best == NONE || ceiling_of(mesh) < ceiling_of(&meshes->items[best])) best = i;
    }
    return best;
}

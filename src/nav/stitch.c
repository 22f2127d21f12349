// Joins faces wherever two edges lie on one line, run opposite ways, overlap and agree in height. Edges are split
// where such an overlap ends, which removes T-junctions at the seams of tiles and anywhere else.
#include <stdlib.h>

#include "nav/mesh.h"

// An edge of the soup, from its lesser end to its greater.
typedef struct {
    Point direction; // in lowest terms: with `line`, it names the edge's line
    int64_t line;
    Point low, high;
    Point free_from; // it is not yet joined beyond here
    uint32_t edge;   // the soup's point that it starts at
    uint32_t face;
    bool forwards; // it runs from `low` to `high`
} Span;

// The part of an edge that is joined to another. Parts 2n and 2n + 1 are a pair; the first runs forwards.
typedef struct {
    Point from, to;
    uint32_t edge;
    uint32_t next;   // along the same edge
    uint32_t corner; // that it became
} Part;

typedef struct {
    const Memory *memory;
    Mesh *mesh;
    ARRAY(Span) spans;
    ARRAY(Part) parts;
    Indices first_part; // of each edge
} Stitcher;

static Span span_of(Point a, Point b, uint32_t edge, uint32_t face) {
    bool forwards = compare_points(a, b) < 0;
    Span span = {.low = forwards ? a : b, .high = forwards ? b : a, .edge = edge, .face = face, .forwards = forwards};
    Point along = offset(span.low, span.high);
    int32_t divisor = along.x;
    for (int32_t rest = abs(along.z); rest != 0;) {
        int32_t smaller = divisor % rest;
        divisor = rest;
        rest = smaller;
    }
    span.direction = (Point){along.x / divisor, along.z / divisor}; // NOLINT(clang-analyzer-core.DivideZero): a != b
    span.line = exact_cross(span.direction, span.low);
    span.free_from = span.low;
    return span;
}

static int compare_lines(const Span *a, const Span *b) {
    return a->line != b->line ? COMPARE(a->line, b->line) : compare_points(a->direction, b->direction);
}

static int compare_spans(const void *left, const void *right) {
    const Span *a = left;
    const Span *b = right;
    int order = compare_lines(a, b);
    if (order == 0) order = compare_points(a->low, b->low);
    return order ? order : COMPARE(a->edge, b->edge);
}

static bool sort_spans(Stitcher *stitcher) {
    const Soup *soup = &stitcher->mesh->soup;
    if (!ARRAY_RESIZE(stitcher->memory, &stitcher->spans, soup->points.count)) return false;
    for (uint32_t f = 0; f < soup->faces.count; f++) {
        const Face *face = &soup->faces.items[f];
        const Point *points = &soup->points.items[face->first_point];
        for (uint32_t i = 0; i < face->point_count; i++) {
            uint32_t edge = face->first_point + i;
            stitcher->spans.items[edge] = span_of(points[i], points[(i + 1) % face->point_count], edge, f);
        }
    }
    ARRAY_SORT(&stitcher->spans, compare_spans);
    return true;
}

static bool heights_agree(const Mesh *mesh, const Span *a, const Span *b, Point from, Point to) {
    const Soup *soup = &mesh->soup;
    Point middle = {from.x + (to.x - from.x) / 2, from.z + (to.z - from.z) / 2};
    double gap = nf_surface_height(soup, soup->faces.items[a->face].surface, middle) -
                 nf_surface_height(soup, soup->faces.items[b->face].surface, middle);
    return fabs(gap) <= mesh->step + 1e-3;
}

// `later` starts inside `earlier`.
static bool try_join(Stitcher *stitcher, Span *earlier, Span *later) {
    Point from = later->low;
    Point to = compare_points(earlier->high, later->high) < 0 ? earlier->high : later->high;
    bool taken = compare_points(from, earlier->free_from) < 0 || compare_points(from, later->free_from) < 0;
    if (earlier->forwards == later->forwards || taken || !heights_agree(stitcher->mesh, earlier, later, from, to)) {
        return true;
    }
    earlier->free_from = later->free_from = to;
    const Part pair[2] = {{from, to, earlier->forwards ? earlier->edge : later->edge, NONE, NONE},
                          {to, from, earlier->forwards ? later->edge : earlier->edge, NONE, NONE}};
    return ARRAY_APPEND(stitcher->memory, &stitcher->parts, pair, 2);
}

static bool find_parts(Stitcher *stitcher) {
    Span *end = stitcher->spans.items + stitcher->spans.count;
    for (Span *earlier = stitcher->spans.items; earlier < end; earlier++) {
        for (Span *later = earlier + 1; later < end && compare_lines(earlier, later) == 0; later++) {
            if (compare_points(later->low, earlier->high) >= 0 || same_point(earlier->free_from, earlier->high)) break;
            if (!try_join(stitcher, earlier, later)) return false;
        }
    }
    return true;
}

static void prepend_part(Stitcher *stitcher, uint32_t index) {
    Part *part = &stitcher->parts.items[index];
    part->next = stitcher->first_part.items[part->edge];
    stitcher->first_part.items[part->edge] = index;
}

// Parts were found from low to high, so each edge's list ends up in the order that the edge runs.
static bool list_parts(Stitcher *stitcher) {
    if (!ARRAY_RESIZE(stitcher->memory, &stitcher->first_part, stitcher->spans.count)) return false;
    for (uint32_t i = 0; i < stitcher->first_part.count; i++) stitcher->first_part.items[i] = NONE;
    for (uint32_t i = stitcher->parts.count; i > 0; i -= 2) prepend_part(stitcher, i - 2);
    for (uint32_t i = 1; i < stitcher->parts.count; i += 2) prepend_part(stitcher, i);
    return true;
}

static bool add_corner(Stitcher *stitcher, Point from, Point to) {
    Corner corner = {.at = from, .twin = NONE, .pivot = NONE, .length = (float)length(units_of(offset(from, to)))};
    return same_point(from, to) || ARRAY_PUSH(stitcher->memory, &stitcher->mesh->corners, corner);
}

// An edge becomes its joined parts, with walls between them.
static bool add_edge(Stitcher *stitcher, uint32_t edge, Point from, Point to) {
    for (uint32_t i = stitcher->first_part.items[edge]; i != NONE; i = stitcher->parts.items[i].next) {
        Part *part = &stitcher->parts.items[i];
        if (!add_corner(stitcher, from, part->from)) return false;
        part->corner = stitcher->mesh->corners.count;
        if (!add_corner(stitcher, part->from, part->to)) return false;
        from = part->to;
    }
    return add_corner(stitcher, from, to);
}

static bool add_polygon(Stitcher *stitcher, uint32_t polygon, const Face *face) {
    Mesh *mesh = stitcher->mesh;
    const Point *points = &mesh->soup.points.items[face->first_point];
    uint32_t first = mesh->corners.count;
    for (uint32_t i = 0; i < face->point_count; i++) {
        if (!add_edge(stitcher, face->first_point + i, points[i], points[(i + 1) % face->point_count])) return false;
    }
    uint32_t last = mesh->corners.count - 1;
    for (uint32_t i = first; i <= last; i++) {
        mesh->corners.items[i].polygon = polygon;
        mesh->corners.items[i].next = i == last ? first : i + 1;
        mesh->corners.items[i].previous = i == first ? last : i - 1;
    }
    mesh->polygons.items[polygon].first_corner = first;
    mesh->polygons.items[polygon].corner_count = last - first + 1;
    return true;
}

bool nf_mesh_stitch(const Memory *memory, Mesh *mesh, const uint32_t *face_of_polygon) {
    Stitcher stitcher = {.memory = memory, .mesh = mesh};
    bool going = sort_spans(&stitcher) && find_parts(&stitcher) && list_parts(&stitcher);
    for (uint32_t polygon = 0; going && polygon < mesh->polygons.count; polygon++) {
        going = add_polygon(&stitcher, polygon, &mesh->soup.faces.items[face_of_polygon[polygon]]);
    }
    for (uint32_t i = 0; going && i < stitcher.parts.count; i++) {
        mesh->corners.items[stitcher.parts.items[i].corner].twin = stitcher.parts.items[i ^ 1].corner;
    }
    ARRAY_FREE(memory, &stitcher.spans);
    ARRAY_FREE(memory, &stitcher.parts);
    ARRAY_FREE(memory, &stitcher.first_part);
    return going;
}

// Objects, and the templates that they come from.
#include <math.h>

#include "text/lines.h"
#include "text/number.h"
#include "text/xml.h"
#include "tiled/read.h"

static nfk_status parse_point(Field points, Text word, Pair *point) {
    Text rest = word;
    bool has_x = nf_number_take(&rest, &point->x) && rest.size > 0 && rest.bytes[0] == ',';
    bool is_point = has_x && nf_number_parse((Text){rest.bytes + 1, rest.size - 1}, &point->y);
    if (is_point && fabs(point->x) <= MAX_PIXELS && fabs(point->y) <= MAX_PIXELS) return NFK_OK;
    return FAIL_FIELD(points, "a point must be x,y within %g pixels, not \"%.*s\"", MAX_PIXELS, SHOWN(word));
}

// XML has points="0,0 16,0", and JSON a list of {x, y}.
static nfk_status read_points(TiledMap *map, Field field, Object *object) {
    bool is_text = nf_tiled_is_element(field);
    if (!is_text) TRY(nf_field_list(field));
    const char *text = nf_tiled_text(field, "points");
    size_t count = is_text ? 0 : nf_field_count(field);
    Text word;
    for (const char *rest = text; nf_xml_word(&rest, &word);) count++;
    if (count > NFK_MAX_POLYGON_POINTS) {
        return FAIL_AT(field.source, field.line, NFK_LIMIT, "the object has %zu points; the limit is %d", count,
                       NFK_MAX_POLYGON_POINTS);
    }
    Pair *points = nf_tiled_allocate(map, count, sizeof *points);
    if (!points) return FAIL_NO_MEMORY(field.source);
    for (uint32_t i = 0; i < count; i++) {
        TRY(nf_xml_word(&text, &word)
                ? parse_point(field, word, &points[i])
                : nf_tiled_read_pair(nf_field_item(field, i, "a point"), "x", "y", -MAX_PIXELS, &points[i]));
    }
    object->points = points;
    object->point_count = count;
    if (count == 0) object->shape = SHAPE_POINT;
    return NFK_OK;
}

static nfk_status read_shape(TiledMap *map, Field field, Object *object) {
    static const struct {
        const char *name;
        Shape shape;
    } shapes[] = {{"ellipse", SHAPE_ELLIPSE},   {"capsule", SHAPE_CAPSULE}, {"polygon", SHAPE_POLYGON},
                  {"polyline", SHAPE_POLYLINE}, {"point", SHAPE_POINT},     {"text", SHAPE_POINT}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Field mark = nf_tiled_child(field, shapes[i].name);
        if (!mark.node || mark.node->type == NODE_NULL || strcmp(mark.node->text, "false") == 0) continue;
        object->shape = shapes[i].shape;
        if (object->shape == SHAPE_POLYGON || object->shape == SHAPE_POLYLINE) TRY(read_points(map, mark, object));
    }
    return NFK_OK;
}

static nfk_status read_gid(Field field, Palette palette, Object *object) {
    double number = 0;
    TRY(nf_field_number(field, INT32_MIN, UINT32_MAX, &number)); // some writers give it a sign
    uint32_t gid = (uint32_t)(int64_t)number;
    if ((gid & GID_BITS) == 0) return NFK_OK;
    object->tile = nf_tiled_find_tile(palette, gid);
    object->flips = gid & ~GID_BITS;
    return object->tile ? NFK_OK : FAIL_FIELD(field, "tile %u is in no tileset", gid & GID_BITS);
}

// Lays the field's values over those that the object has from its template. As in Tiled, an empty name, class or size
// is no value.
static nfk_status read_own_values(TiledMap *map, Field field, Palette palette, const Object *base, Object *object) {
    *object = base ? *base : (Object){.name = ""};
    object->field = field;
    object->id = 0;
    object->at = (Pair){0};
    TRY(nf_field_map(field));
    TRY(nf_field_integer(nf_field_get(field, "id"), 0, INT32_MAX, &object->id));
    TRY(nf_tiled_read_pair(field, "x", "y", -MAX_PIXELS, &object->at));
    TRY(nf_field_number(nf_field_get(field, "rotation"), -MAX_PIXELS, MAX_PIXELS, &object->rotation));
    if (nf_tiled_text(field, "name")[0]) object->name = nf_tiled_text(field, "name");

    TRY(nf_tiled_read_tags(map, field, "type", &object->tags));
    if (base) object->tags.parent = &base->tags;
    if (base && !object->tags.class_name[0]) object->tags.class_name = base->tags.class_name;

    Pair size = {0};
    TRY(nf_tiled_read_pair(field, "width", "height", -MAX_PIXELS, &size));
    if (!base || (size.x > 0 && size.y > 0)) object->size = size;
    TRY(read_gid(nf_field_get(field, "gid"), palette, object));
    if (object->tile && object->size.x == 0) object->size.x = object->tile->size.x;
    if (object->tile && object->size.y == 0) object->size.y = object->tile->size.y;
    return read_shape(map, field, object);
}

static nfk_status read_template(TiledMap *map, Field root, const void **result) {
    TRY(nf_tiled_expect(root, "template"));
    Field field = nf_tiled_child(root, "object");
    if (!field.node) return FAIL_FIELD(root, "the template has no object");
    Object *object = nf_tiled_allocate(map, 1, sizeof *object);
    if (!object) return FAIL_NO_MEMORY(root.source);
    Palette palette;
    TRY(nf_tiled_read_palette(map, root, &palette));
    TRY(read_own_values(map, field, palette, NULL, object));
    *result = object;
    return NFK_OK;
}

nfk_status nf_tiled_read_objects(TiledMap *map, Field group, Palette palette, Objects *objects) {
    Children children = nf_tiled_children(group, "objects", "object");
    TRY(nf_field_list(children.list));
    Object *items = nf_tiled_allocate(map, nf_field_count(children.list), sizeof *items);
    if (!items) return FAIL_NO_MEMORY(group.source);
    *objects = (Objects){.items = items};
    for (Field field; nf_tiled_next(&children, &field); objects->count++) {
        const void *base = NULL;
        if (nf_tiled_text(field, "template")[0]) {
            TRY(nf_tiled_read_external(map, nf_field_get(field, "template"), read_template, &base));
        }
        TRY(read_own_values(map, field, palette, base, &items[objects->count]));
    }
    return NFK_OK;
}

#include "tiled/level.h"

#include <math.h>

#include "navfolk/world.h"
#include "tiled/gather.h"

enum { MAX_RULES = 32 };

typedef struct Rule {
    Selector selector;
    double height; // metres
} Rule;

// Whole cells go into a grid, as low as the lowest rule. Taller cells, and all other shapes, are walls that stand on
// it.
typedef struct Building {
    nfk_world *world;
    TiledLevel *level;
    Rule rules[MAX_RULES];
    uint32_t rule_count;
    double lowest;
    Cover closed;       // its cells are those that cannot be walked
    double wall_height; // of those being added
    bool has_walls;
    List points; // nfk_vec3
} Building;

Pair nf_tiled_cell_size(const TiledLevel *level) {
    Projection projection = level->map.projection;
    double aspect = projection.is_isometric ? 1 : projection.cell.y / projection.cell.x;
    return (Pair){level->placement.scale, level->placement.scale * aspect};
}

nfk_vec3 nf_tiled_metres(const TiledLevel *level, Pair place) {
    nfk_vec3 origin = level->placement.origin;
    Pair cell = nf_tiled_cell_size(level);
    return (nfk_vec3){origin.x + place.x * cell.x, origin.y, origin.z + place.y * cell.y};
}

nfk_status nf_tiled_to_world(const TiledLevel *level, const nfk_world *world, const Pair *places, size_t count,
                             List *points) {
    points->count = 0;
    for (size_t i = 0; i < count; i++) {
        nfk_vec3 point = nfk_world_from_metres(world, nf_tiled_metres(level, places[i]));
        if (!list_append(points, &point, 1, sizeof point)) return FAIL_NO_MEMORY(level->map.source);
    }
    return NFK_OK;
}

static nfk_status read_rule(Building *building, Field field) {
    static const char *const keys[] = {"shapes", "height", NULL};
    Rule *rule = &building->rules[building->rule_count++];
    rule->height = DEFAULT_WALL_HEIGHT;
    TRY(nf_selector_read(&building->level->map, field, keys, &rule->selector));
    return nf_field_number(nf_field_get(field, "height"), 0, MAX_WALL_HEIGHT, &rule->height);
}

// One rule, or a list of them. A list of mere names is one rule, of those layers.
static nfk_status read_rules(Building *building, Field blocking) {
    bool has_maps = false;
    for (uint32_t i = 0; nf_field_is(blocking, NODE_LIST) && i < nf_field_count(blocking); i++) {
        has_maps |= nf_field_is(nf_field_item(blocking, i, "a rule"), NODE_MAP);
    }
    if (!has_maps) {
        TRY(read_rule(building, blocking));
        if (!blocking.node) building->rules[0].selector = (Selector){.shapes = SHAPES_OF_ALL, .is_customary = true};
        return NFK_OK;
    }
    if (nf_field_count(blocking) > MAX_RULES) {
        return FAIL_AT(blocking.source, blocking.line, NFK_LIMIT, "blocking may have at most %d rules", MAX_RULES);
    }
    for (uint32_t i = 0; i < nf_field_count(blocking); i++)
        TRY(read_rule(building, nf_field_item(blocking, i, "a rule")));
    return NFK_OK;
}

static bool has_any(const uint16_t *marks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (marks[i]) return true;
    }
    return false;
}

// `marks` stays null if the field is absent. Free it whatever the result.
static nfk_status mark_tiles(const TiledMap *map, Field field, uint16_t **marks) {
    if (!field.node) return NFK_OK;
    Selector selector;
    TRY(nf_selector_read(map, field, NULL, &selector));
    selector.shapes = SHAPES_IGNORED;
    *marks = calloc(cell_count(map->bounds), sizeof **marks);
    if (!*marks) return FAIL_NO_MEMORY(map->source);
    nf_tiled_mark(map, &selector, *marks);
    if (has_any(*marks, cell_count(map->bounds))) return NFK_OK;
    return FAIL_FIELD(field, "%s selects no cell; it takes the tiles of tile layers, and no objects", field.name);
}

static nfk_status close_voids(Building *building, Field field) {
    const TiledLevel *level = building->level;
    uint16_t *ground = NULL;
    nfk_status status = mark_tiles(&level->map, field, &ground);
    for (size_t i = 0; status == NFK_OK && ground && i < cell_count(level->map.bounds); i++) {
        building->closed.cells[i] = !ground[i] && !(level->lids && level->lids[i]);
    }
    free(ground);
    return status;
}

static nfk_status add_wall(void *context, const Pair *places, size_t count, Field origin) {
    Building *building = context;
    nfk_world *world = building->world;
    TRY(nf_tiled_to_world(building->level, world, places, count, &building->points));
    double height = nfk_world_from_metres(world, (nfk_vec3){building->wall_height, 0, 0}).x;
    building->has_walls = true;
    nfk_status status = nfk_level_add_wall(world, building->points.items, (uint32_t)count, height);
    return nf_source_blame(origin.source, origin.line, world, status);
}

static nfk_status follow_rule(Building *building, const Rule *rule, Cover *cover) {
    const TiledLevel *level = building->level;
    TRY(nf_cover_start(cover, &level->map));
    TRY(nf_tiled_gather(&rule->selector, level->lids, cover));
    for (size_t i = 0; i < cell_count(level->map.bounds); i++) building->closed.cells[i] |= cover->cells[i];
    if (rule->height > building->lowest) TRY(nf_cover_box_cells(cover));
    building->wall_height = rule->height;
    return nf_cover_each_polygon(cover, add_wall, building);
}

static nfk_status set_grid(Building *building) {
    const TiledLevel *level = building->level;
    Block bounds = level->map.bounds;
    Cells cells = {(uint32_t)bounds.columns, (uint32_t)bounds.rows, building->closed.cells, building->lowest};
    for (size_t i = 0; i < cell_count(bounds); i++) cells.walkable[i] = !cells.walkable[i];
    Placement placement = level->placement;
    placement.origin = nf_tiled_metres(level, (Pair){bounds.column, bounds.row});
    return nf_import_set_grid(building->world, level->map.source, &cells, &placement);
}

// A grid's cells are square. Oblong ones become walls on a floor.
static nfk_status set_floor(Building *building) {
    Block bounds = building->level->map.bounds;
    Pair least = {bounds.column, bounds.row}, most = {bounds.column + bounds.columns, bounds.row + bounds.rows};
    Pair corners[] = {least, {most.x, least.y}, most, {least.x, most.y}};
    TRY(nf_tiled_to_world(building->level, building->world, corners, COUNT_OF(corners), &building->points));
    nfk_status status = nfk_level_set_floor(building->world, building->points.items, COUNT_OF(corners));
    TRY(nf_source_blame(building->level->map.source, 0, building->world, status));
    TRY(nf_cover_box_cells(&building->closed));
    building->wall_height = building->lowest;
    return nf_cover_each_polygon(&building->closed, add_wall, building);
}

// `blocking: []` says that open ground is meant.
static void warn_if_all_open(const Building *building, Field blocking) {
    const TiledMap *map = &building->level->map;
    if (building->has_walls || memchr(building->closed.cells, 1, cell_count(map->bounds))) return;
    if (!blocking.node) {
        nf_source_warn(map->source, 0,
                       "the map is all open ground: nothing on it has a collision shape, or a layer name, class or "
                       "property such as \"walls\" or \"solid\". Name what blocks in a scene's level, as in "
                       "\"blocking: [Trees]\", or write \"blocking: []\" if nothing does");
    } else if (nf_field_is(blocking, NODE_TEXT) || nf_field_count(blocking) > 0) {
        nf_source_warn(blocking.source, blocking.line,
                       "the map is all open ground: blocking selects no tile or shape that is placed on it");
    }
}

static nfk_status build(Building *building, Field rules) {
    TiledLevel *level = building->level;
    TRY(read_rules(building, nf_field_get(rules, "blocking")));
    building->lowest = MAX_WALL_HEIGHT;
    for (uint32_t i = 0; i < building->rule_count; i++)
        building->lowest = fmin(building->lowest, building->rules[i].height);
    TRY(nf_cover_start(&building->closed, &level->map));
    TRY(mark_tiles(&level->map, nf_field_get(rules, "bridges"), &level->lids));
    TRY(close_voids(building, nf_field_get(rules, "ground")));
    for (uint32_t i = 0; i < building->rule_count; i++) {
        Cover cover;
        nfk_status status = follow_rule(building, &building->rules[i], &cover);
        nf_cover_free(&cover);
        TRY(status);
    }
    warn_if_all_open(building, nf_field_get(rules, "blocking"));
    Pair cell = nf_tiled_cell_size(level);
    return cell.x == cell.y ? set_grid(building) : set_floor(building);
}

nfk_status nf_tiled_build(nfk_world *world, TiledLevel *level, Field rules) {
    Building building = {.world = world, .level = level};
    nfk_status status = build(&building, rules);
    nf_cover_free(&building.closed);
    free(building.points.items);
    return status;
}

void nf_tiled_level_free(TiledLevel *level) {
    nf_tiled_free(&level->map);
    free(level->lids);
}

nfk_status nf_import_tiled(nfk_world *world, const Source *source, const Placement *placement) {
    TiledLevel level = {.placement = *placement};
    nfk_status status = nf_tiled_read(source, &level.map);
    if (status == NFK_OK) status = nf_tiled_build(world, &level, (Field){.source = source});
    nf_tiled_level_free(&level);
    return status;
}

// The sections `terrains` and `areas`, and the `costs` of a kind or agent.
#include "navfolk/terrain.h"

#include <stdio.h>

#include "scene/ground.h"
#include "scene/map.h"
#include "scene/traits.h"
#include "text/suggestion.h"

static nfk_status read_cost(Field field, double *cost) {
    if (nf_field_is(field, NODE_TEXT) && strcmp(field.node->text, "forbidden") == 0) {
        *cost = NFK_FORBIDDEN;
        return NFK_OK;
    }
    if (nf_field_is_number(field)) return nf_field_number(field, NFK_MIN_COST, NFK_MAX_COST, cost);
    return FAIL_FIELD(field, "the cost of \"%s\" must be a number or \"forbidden\"", field.name);
}

static nfk_status read_usual_cost(void *context, Field terrain) {
    const Scene *scene = context;
    double cost = 1;
    TRY(read_cost(terrain, &cost));
    return nf_scene_blame(scene, terrain, nfk_terrain_set_cost(scene->world, NULL, terrain.name, cost));
}

nfk_status nf_scene_read_terrains(Scene *scene, Field terrains) {
    TRY(nf_field_map(terrains));
    return nf_field_each_sorted(terrains, read_usual_cost, scene);
}

static nfk_status find_terrain(const Scene *scene, Field field, const char *name, uint32_t *index) {
    Suggestion suggestion = {.unknown = name};
    for (*index = 0; nfk_terrain_name(scene->world, *index); ++*index) {
        if (strcmp(nfk_terrain_name(scene->world, *index), name) == 0) return NFK_OK;
        nf_suggestion_offer(&suggestion, nfk_terrain_name(scene->world, *index));
    }
    return FAIL_FIELD(field, "\"%s\" is not among the scene's `terrains`%s", name, nf_suggestion_advice(&suggestion));
}

typedef struct {
    const Scene *scene;
    Field select;
    nfk_area_def def;
} Selection;

static nfk_status add_selected_area(void *context, const nfk_vec3 *points, uint32_t count) {
    Selection *selection = context;
    selection->def.points = points;
    selection->def.point_count = count;
    return nf_scene_blame(selection->scene, selection->select,
                          nfk_area_create(selection->scene->world, &selection->def, NULL));
}

static nfk_status read_area(Scene *scene, Field area, List *points) {
    static const char *const keys[] = {"terrain", "polygon", "select", "reach", NULL};
    Field terrain = nf_field_get(area, "terrain");
    Field polygon = nf_field_get(area, "polygon");
    nfk_area_def def = nfk_area_defaults(scene->world);
    uint32_t index = 0;
    TRY(nf_field_record(area, keys, NULL));
    TRY(nf_field_require(terrain));
    TRY(nf_field_name(terrain, &def.terrain));
    TRY(find_terrain(scene, terrain, def.terrain, &index));
    if (!nf_scene_has_heights(polygon)) def.reach = NFK_MAX_COORDINATE * scene->metre;
    TRY(nf_scene_read_length(scene, nf_field_get(area, "reach"), 0, NFK_MAX_COORDINATE, &def.reach));
    Selection selection = {scene, nf_field_get(area, "select"), def};
    if (selection.select.node && polygon.node)
        return FAIL_FIELD(polygon, "an area has a polygon or select, but not both");
    if (selection.select.node) return nf_scene_each_selected(scene, selection.select, add_selected_area, &selection);
    TRY(nf_scene_read_polygon(scene, polygon, points));
    def.points = points->items;
    def.point_count = (uint32_t)points->count;
    return nf_scene_blame(scene, polygon, nfk_area_create(scene->world, &def, NULL));
}

nfk_status nf_scene_read_areas(Scene *scene, Field areas) {
    List points = {0};
    nfk_status status = nf_field_list(areas);
    for (uint32_t i = 0; i < nf_field_count(areas) && status == NFK_OK; i++) {
        status = read_area(scene, nf_field_item(areas, i, "an area"), &points);
    }
    free(points.items);
    return status;
}

typedef struct {
    double of[NFK_MAX_TERRAINS];
} Costs;

static Costs costs_of(nfk_world *world, const char *profile) {
    Costs costs = {0};
    for (uint32_t i = 0; nfk_terrain_name(world, i); i++)
        nfk_terrain_get_cost(world, profile, nfk_terrain_name(world, i), &costs.of[i]);
    return costs;
}

// The index of the first profile with these costs, or else of the next to be made.
static uint32_t find_profile(nfk_world *world, const Costs *costs) {
    uint32_t index = 0;
    for (; nfk_cost_profile_name(world, index); index++) {
        Costs known = costs_of(world, nfk_cost_profile_name(world, index));
        uint32_t same = 0;
        while (same < NFK_MAX_TERRAINS && known.of[same] == costs->of[same]) same++;
        if (same == NFK_MAX_TERRAINS) break;
    }
    return index;
}

// It sets only what differs from the usual costs, so that the rest follows them.
static nfk_status make_profile(const Scene *scene, Field field, const char *name, const Costs *costs) {
    Costs usual = costs_of(scene->world, NULL);
    for (uint32_t i = 0; nfk_terrain_name(scene->world, i); i++) {
        if (i > 0 && costs->of[i] == usual.of[i]) continue;
        TRY(nf_scene_blame(scene, field,
                           nfk_terrain_set_cost(scene->world, name, nfk_terrain_name(scene->world, i), costs->of[i])));
    }
    return NFK_OK;
}

nfk_status nf_scene_read_costs(const Scene *scene, Field field, const char *kind, nfk_agent_def *def) {
    TRY(nf_field_map(field));
    if (nf_field_count(field) == 0) return NFK_OK;
    Costs costs = costs_of(scene->world, def->cost_profile);
    for (uint32_t i = 0; i < nf_field_count(field); i++) {
        Field pair = nf_field_pair(field, i);
        uint32_t terrain = 0;
        TRY(find_terrain(scene, pair, pair.name, &terrain));
        TRY(read_cost(pair, &costs.of[terrain]));
    }
    def->cost_profile = kind;
    if (kind) return make_profile(scene, field, kind, &costs);
    char name[32];
    uint32_t index = find_profile(scene->world, &costs);
    (void)snprintf(name, sizeof name, "(costs %u)", index + 1);
    if (!nfk_cost_profile_name(scene->world, index)) TRY(make_profile(scene, field, name, &costs));
    def->cost_profile = nfk_cost_profile_name(scene->world, index);
    return NFK_OK;
}

// The check bakes, and takes obstacles away, so it works in a copy of the scene's world.
#include "scene/places.h"

#include <math.h>
#include <stdio.h>

#include "navfolk/obstacle.h"
#include "navfolk/query.h"
#include "navfolk/world.h"
#include "scratch.h"

// Metres.
#define SNAP_DISTANCE 1.0 // the farthest that a link's end or a waypoint snaps, unless the agent's radius is more
#define BURIED 0.25       // by which an obstacle may push a link's end aside, as in src/nav/atlas.c
#define ON_GROUND 0.02    // a point this near to flat ground is on it
#define EDGE_ERROR 0.03   // by which the edge of a 3D navmesh may stray from the radius

typedef struct Survey {
    const Scene *scene;
    nfk_world *world;
    nfk_navmesh_info mesh; // of the narrowest agent: what it cannot reach, none can
    nfk_query *navmesh;
    nfk_query *ground; // for a point, on a flat level; otherwise null
} Survey;

nfk_status nf_scene_note_place(Scene *scene, Place place) {
    if (!scene->import->check_places || !scene->source->listener.warn) return NFK_OK;
    return list_append(&scene->places, &place, 1, sizeof place) ? NFK_OK : FAIL_NO_MEMORY(scene->source);
}

static void warn(const Scene *scene, const Place *place, const char *finding) {
    static const struct {
        const char *named, *nameless;
    } nouns[] = {[PLACE_LINK_START] = {"the start of the link", "the link's start"},
                 [PLACE_LINK_END] = {"the end of the link", "the link's end"},
                 [PLACE_WAYPOINT] = {"the waypoint of", "the waypoint"},
                 [PLACE_OBSTACLE] = {"the obstacle", "the obstacle"},
                 [PLACE_ZONE] = {"the zone", "the zone"},
                 [PLACE_SPOT] = {"the spot", "the spot"}};
    char name[NFK_MAX_NAME + 4] = "";
    if (place->name) (void)snprintf(name, sizeof name, " \"%s\"", place->name);
    nfk_vec3 at = nfk_world_to_metres(scene->world, place->point);
    nf_source_warn(scene->source, place->line, "%s%s at (%g, %g, %g) %s",
                   place->name ? nouns[place->type].named : nouns[place->type].nameless, name, at.x, at.y, at.z,
                   finding);
}

// Infinite if it is out of reach.
static double distance_to(nfk_query *query, nfk_vec3 point, double reach) {
    double distance = 0;
    return nfk_query_nearest(query, point, reach, NULL, &distance) == NFK_OK ? distance : INFINITY;
}

static double snap_of(const Survey *survey, const Place *place) {
    return distance_to(survey->navmesh, place->point, fmax(SNAP_DISTANCE * survey->scene->metre, survey->mesh.radius));
}

// On a flat level, heights do not count.
static bool touches_ground(const Survey *survey, const Place *place) {
    const Scene *scene = survey->scene;
    if (survey->ground) {
        nfk_vec3 point = nfk_world_to_metres(scene->world, place->point);
        point.y = scene->ground;
        double reach = place->radius + ON_GROUND * scene->metre;
        return isfinite(distance_to(survey->ground, nfk_world_from_metres(scene->world, point), reach));
    }
    double aside = place->radius + survey->mesh.radius + EDGE_ERROR * scene->metre;
    return isfinite(distance_to(survey->navmesh, place->point, hypot(aside, fmax(place->height, survey->mesh.height))));
}

// Null if nothing is wrong. `snap_with_obstacles` was measured before they were taken away.
static const char *find_fault(const Survey *survey, const Place *place, double snap_with_obstacles) {
    if (place->type == PLACE_OBSTACLE || place->type == PLACE_ZONE) {
        return touches_ground(survey, place) ? NULL : "is off the level or inside a wall: it touches no open ground";
    }
    double snap = snap_of(survey, place);
    if (isinf(snap)) return "is too far from the navmesh, so nobody can use it";
    bool is_buried = place->type == PLACE_WAYPOINT || place->type == PLACE_SPOT
                         ? isinf(snap_with_obstacles)
                         : snap_with_obstacles > snap + BURIED * survey->scene->metre;
    if (is_buried) return "is buried by an obstacle, so nobody can use it until that goes";
    if (touches_ground(survey, place)) return NULL;
    return "is inside a wall or past the level's edge, so agents use the nearest ground instead";
}

static nfk_status remove_obstacle(nfk_world *world, nfk_obstacle obstacle, bool only_doors) {
    nfk_obstacle_def def;
    TRY(nfk_obstacle_get_def(world, obstacle, &def, sizeof def));
    return only_doors && !def.open_to ? NFK_OK : nfk_obstacle_destroy(world, obstacle);
}

static nfk_status remove_obstacles(nfk_world *world, bool only_doors) {
    uint32_t count = nfk_obstacle_list(world, NULL, 0);
    nfk_obstacle *obstacles = calloc(count + 1, sizeof *obstacles);
    if (!obstacles) return nfk_world_set_error(world, NFK_NO_MEMORY, "out of memory");
    nfk_obstacle_list(world, obstacles, count);
    nfk_status status = NFK_OK;
    while (count > 0 && status == NFK_OK) status = remove_obstacle(world, obstacles[--count], only_doors);
    free(obstacles);
    return status;
}

static nfk_status create_query(nfk_world *world, double radius, double height, nfk_query **query) {
    nfk_query_def def = nfk_query_defaults(world);
    def.radius = radius;
    if (height > 0) def.height = height;
    return nfk_query_create(world, &def, query);
}

// A scene that needs no navmesh is checked for the default agent.
static nfk_status choose_navmesh(Survey *survey) {
    nfk_navmesh_info infos[NFK_MAX_NAVMESHES];
    if (nfk_navmesh_list(survey->world, NULL, 0, sizeof *infos) == 0)
        TRY(nfk_bake(survey->world, &survey->scene->bake));
    uint32_t count = nfk_navmesh_list(survey->world, infos, NFK_MAX_NAVMESHES, sizeof *infos);
    survey->mesh = infos[0];
    for (const nfk_navmesh_info *info = infos; info < infos + count; info++) {
        bool is_lower = info->radius == survey->mesh.radius && info->height < survey->mesh.height;
        if (info->radius < survey->mesh.radius || is_lower) survey->mesh = *info;
    }
    return create_query(survey->world, survey->mesh.radius, survey->mesh.height, &survey->navmesh);
}

// A door buries nothing, since some team passes it. `snaps` has room for a number for each place.
static nfk_status survey_places(Survey *survey, double *snaps) {
    const Scene *scene = survey->scene;
    const Place *places = scene->places.items;
    TRY(remove_obstacles(survey->world, true));
    TRY(choose_navmesh(survey));
    for (size_t i = 0; i < scene->places.count; i++) snaps[i] = snap_of(survey, &places[i]);
    TRY(remove_obstacles(survey->world, false));
    if (!scene->is_3d) {
        TRY(nfk_navmesh_bake(survey->world, 0));
        TRY(create_query(survey->world, 0, 0, &survey->ground));
    }
    for (size_t i = 0; i < scene->places.count; i++) {
        const char *fault = find_fault(survey, &places[i], snaps[i]);
        if (fault) warn(scene, &places[i], fault);
    }
    return NFK_OK;
}

// A scene that loads without the check also loads with it, unless memory runs out.
static nfk_status survey_copy(const Scene *scene, nfk_world *copy) {
    Survey survey = {.scene = scene, .world = copy};
    double *snaps = calloc(scene->places.count, sizeof *snaps);
    nfk_status status = snaps ? survey_places(&survey, snaps) : NFK_NO_MEMORY;
    nfk_query_destroy(survey.navmesh);
    nfk_query_destroy(survey.ground);
    free(snaps);
    if (status == NFK_NO_MEMORY) return FAIL_NO_MEMORY(scene->source);
    if (status != NFK_OK)
        nf_source_warn(scene->source, scene->level.line, "places cannot be checked: %s", nfk_world_error(copy));
    return NFK_OK;
}

nfk_status nf_scene_check_places(const Scene *scene) {
    if (scene->places.count == 0 || nf_field_count(scene->level) == 0) return NFK_OK;
    nfk_world *copy = NULL;
    TRY(nf_import_create_scratch(scene->world, scene->source, &copy));
    nfk_status status = nf_import_copy_world(scene->world, copy, scene->source);
    if (status == NFK_OK) status = survey_copy(scene, copy);
    nfk_world_destroy(copy);
    return status;
}

// Scene files. Each top-level section has a file here, and a row in the table in scene.c.
#pragma once

#include "document/field.h"
#include "level/level.h"
#include "navfolk/agent.h"

#define MAX_CLASSES 32 // the bits of nfk_agent_def.weapon_hurts

typedef struct Kind {
    Field field;
    nfk_agent_def def;
} Kind;

// A scene as it is being loaded into an empty world.
typedef struct Scene {
    nfk_world *world;
    const Source *source;
    const nfk_import_def *import;
    double metre; // in the world's units
    Field root;

    // Names that are used before their own sections are read.
    const char *classes[MAX_CLASSES + 1]; // by number, and then null
    Lookup patrol_groups;                 // to the name itself

    // From `level`.
    Field level;
    bool is_3d;
    double ground;        // the height of a flat level, in metres
    nfk_bake_def bake;    // all but the agent's size
    struct SceneMap *map; // null unless the level is a Tiled map

    // From `kinds`.
    Kind *kinds;
    uint32_t kind_count;
    Lookup kinds_by_name; // to Kind

    List agents; // nfk_agent, in the order of the section
    List sizes;  // BakedSize, in ground.c
    List places; // Place, in places.h
} Scene;

nfk_status nf_import_scene(nfk_world *world, const Source *source, const nfk_import_def *import);

// The sections. The field is absent if the scene leaves the section out.
nfk_status nf_scene_read_level(Scene *scene, Field level);
nfk_status nf_scene_read_brains(Scene *scene, Field brains);
nfk_status nf_scene_read_kinds(Scene *scene, Field kinds);
nfk_status nf_scene_read_agents(Scene *scene, Field agents);
nfk_status nf_scene_read_waypoints(Scene *scene, Field waypoints);
nfk_status nf_scene_read_zones(Scene *scene, Field zones);
nfk_status nf_scene_read_interests(Scene *scene, Field list);
nfk_status nf_scene_read_spots(Scene *scene, Field spots);
nfk_status nf_scene_read_obstacles(Scene *scene, Field obstacles);
nfk_status nf_scene_read_areas(Scene *scene, Field areas);
nfk_status nf_scene_read_terrains(Scene *scene, Field terrains);
nfk_status nf_scene_read_links(Scene *scene, Field links);
nfk_status nf_scene_read_groups(Scene *scene, Field groups);
nfk_status nf_scene_read_jumps(Scene *scene, Field jumps);

// If the level asks for jumps but no agent has needed a navmesh, bakes one for the default agent.
nfk_status nf_scene_bake_jumps(Scene *scene);
nfk_status nf_scene_read_match(Scene *scene, Field match);
nfk_status nf_scene_read_traffic(Scene *scene, Field traffic);

// Once the links are there: gives the agents their routes and goals.
nfk_status nf_scene_give_orders(Scene *scene);

// Once every section has been read: warns of what the brains name and the scene lacks, if the host asks for checks.
nfk_status nf_scene_check_brains(const Scene *scene);

// Once the navmeshes are baked: gives each a path index, if the level asks for that.
nfk_status nf_scene_index_level(const Scene *scene);

// Put off until the obstacles are there, since a bake carves them all at once.
nfk_status nf_scene_bake_for_kinds(Scene *scene);

nfk_status nf_scene_gather_patrol_groups(Scene *scene);

// Written in metres, as are the limits, and read in the world's units.
nfk_status nf_scene_read_length(const Scene *scene, Field field, double least, double most, double *length);

// Passes on the status of a call to the core, and puts the field's file and line in front of a failure.
nfk_status nf_scene_blame(const Scene *scene, Field field, nfk_status status);

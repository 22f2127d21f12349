// Scene files. Each top-level section has a file here, and a row in the table in scene.c.
#pragma once

#include "document/field.h"
#include "level/level.h"
#include "navfolk/agent.h"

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

    // From `level`.
    Field level;
    bool is_3d;
    double ground;     // the height of a flat level, in metres
    nfk_bake_def bake; // all but the agent's size

    // From `kinds`.
    Kind *kinds;
    Lookup kinds_by_name; // to Kind

    List sizes; // BakedSize, in ground.c
} Scene;

nfk_status nf_import_scene(nfk_world *world, const Source *source, const nfk_import_def *import);

// The sections. The field is absent if the scene leaves the section out.
nfk_status nf_scene_read_level(Scene *scene, Field level);
nfk_status nf_scene_read_kinds(Scene *scene, Field kinds);
nfk_status nf_scene_read_agents(Scene *scene, Field agents);
nfk_status nf_scene_read_traffic(Scene *scene, Field traffic);

// The keys that a kind and an agent share, and their reader, which changes only what the map sets.
extern const char *const nf_scene_trait_keys[];
nfk_status nf_scene_read_traits(const Scene *scene, Field map, nfk_agent_def *def);

// Written in metres, as are the limits, and read in the world's units.
nfk_status nf_scene_read_length(const Scene *scene, Field field, double least, double most, double *length);

// Passes on the status of a call to the core, and puts the field's file and line in front of a failure.
nfk_status nf_scene_blame(const Scene *scene, Field field, nfk_status status);

// The world that a command works on: loading it from the input file, baking and saving it.
// A save brings its own units and axes, while the command line always speaks metres with Y up.
#pragma once

#include "navfolk/navfolk.h"
#include "options.h"
#include "output.h"

typedef struct {
    const char *file;
    nfk_world *world;
    nfk_world_def def; // as loaded
    nfk_pool *pool;
    uint32_t warnings; // that loading has printed
} Stage;

typedef enum {
    LOAD_EVERYTHING, // a scene's agents, and the navmeshes that they need
    LOAD_AND_CHECK,  // the same, with warnings of things that lie where they are of no use
    LOAD_LEVEL       // a scene's level alone, baked for --radius and --height
} LoadPart;

// A level file is always baked, and a save is always loaded whole.
Stage stage_load(const Options *options, LoadPart part);

// A world with nothing in it but the stock brains.
Stage stage_empty(const Options *options);
void stage_free(Stage *stage);

// Fails the program, with the world's message, unless the status is NFK_OK.
void stage_require(const Stage *stage, nfk_status status);

// The index of the navmesh for --radius and --height, which is baked if need be. Without them, the oldest serves.
uint32_t stage_choose_navmesh(const Stage *stage, const Options *options);

// In the world's units; all zeros if there is none.
nfk_navmesh_info stage_navmesh(const Stage *stage, uint32_t index);

// Returns how many bytes it wrote.
uint64_t stage_save(const Stage *stage, Output *output);

// A line for the agents, one for any traffic, and one for each navmesh.
void stage_describe(const Stage *stage, FILE *stream);

// Keeping a stage's figures in step with its world.
#pragma once

#include "stage/stage.h"

Cast *cast_create(void);
void cast_destroy(Cast *cast);

// Reads the world after it has stepped for that long.
void figures_read(Stage *stage, float seconds);

// Reads the world after a load or a rewind, with nothing to move smoothly from.
void figures_jump(Stage *stage);

// Sets `stage->figures` to where they are at `stage->between`.
void figures_blend(Stage *stage);

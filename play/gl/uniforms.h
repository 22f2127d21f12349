// The camera and the light, as the shaders take them.
#pragma once

#include "draw/lists.h"
#include "gl/shaders.h"

Uniforms uniforms_for(const Draw *draw, int shadow_side, int width, int height);

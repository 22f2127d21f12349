// What OBJ and glTF share: a scene of assimp's, made into a level.
#pragma once

#include <assimp/scene.h>

#include "level/level.h"

// Takes the result of an import, which may be null, and releases it.
nfk_status nf_import_model(nfk_world *world, const Source *source, const Placement *placement,
                           const struct aiScene *scene);

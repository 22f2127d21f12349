// Unit classes: names in a scene, and numbers in the core. "default" is 0, and the rest follow in the order of their
// bytes, so that moving a key or an agent changes no number.
#pragma once

#include "scene/scene.h"

// Numbers every `class` among the scene's kinds and agents.
nfk_status nf_scene_gather_classes(Scene *scene);

// A name as its number, and a name or a list of names as a bit for each. An absent field changes nothing.
nfk_status nf_scene_read_class(const Scene *scene, Field field, uint32_t *number);
nfk_status nf_scene_read_class_set(const Scene *scene, Field field, uint32_t *bits);

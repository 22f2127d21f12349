// Warnings of tags and terrains that a brain names and the scene lacks. They are no errors, since a game may add them.
#pragma once

#include "scene/brain_nodes.h"
#include "scene/scene.h"

// The names that a scene has. It starts zeroed, and its owner frees both tables.
typedef struct Vocabulary {
    Lookup tags, terrains; // to the name itself
} Vocabulary;

// Once every section has been read.
nfk_status nf_vocabulary_gather(const Scene *scene, Vocabulary *vocabulary);

// The outline is of a brain that the core has accepted.
nfk_status nf_scene_check_mentions(const Scene *scene, const Vocabulary *vocabulary, const Outline *outline);

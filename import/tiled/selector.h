// Which of a map's tiles and objects a scene means: those in some layers, of some classes or with some properties.
#pragma once

#include "tiled/map.h"

typedef enum ShapeUse {
    SHAPES_OF_SELECTED, // a selected tile counts by its collision shapes, if it has any
    SHAPES_OF_ALL,      // and every other collision shape counts too
    SHAPES_IGNORED
} ShapeUse;

// The fields are the scene's.
typedef struct Selector {
    Field layers, classes, properties;
    ShapeUse shapes;
    bool is_customary; // in place of the fields, the names that people commonly give to what blocks
} Selector;

// A thing to be judged, nearest tags first. Any but the layer may be null.
typedef struct Subject {
    const Object *shape, *object;
    const Tile *tile;
    const Layer *layer;
} Subject;

// Refuses a name that the map does not have. The field may also hold `more_keys`, or be just the names of layers.
nfk_status nf_selector_read(const TiledMap *map, Field field, Words more_keys, Selector *selector);

bool nf_selector_matches(const Selector *selector, Subject subject);

// Warnings of things that lie where they are of no use. The sections note their places, and all are checked at the end.
#pragma once

#include "scene/scene.h"

typedef enum PlaceType {
    PLACE_LINK_START,
    PLACE_LINK_END,
    PLACE_WAYPOINT,
    PLACE_OBSTACLE,
    PLACE_ZONE,
    PLACE_SPOT
} PlaceType;

// In the world's units and axes.
typedef struct Place {
    PlaceType type;
    uint32_t line;
    const char *name; // a waypoint has its group's; null for none
    nfk_vec3 point;
    double radius, height; // of a cylinder that stands on the point and holds an obstacle or zone
} Place;

// Both do nothing unless the host has asked for the check, and listens.
nfk_status nf_scene_note_place(Scene *scene, Place place);
nfk_status nf_scene_check_places(const Scene *scene);

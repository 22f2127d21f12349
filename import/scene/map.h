// A scene's Tiled map, whose objects the scene may name in place of points.
#pragma once

#include "scene/scene.h"

// Makes the map that the level's `file` names the world's level, and keeps it in the scene.
nfk_status nf_scene_load_map(Scene *scene, Field level, const Placement *placement);
void nf_scene_free_map(Scene *scene);

// Whether the field is to be read as an object: its name, or its id as a number.
bool nf_scene_is_object(const Scene *scene, Field field);

// The middle of the object, or the start of a polyline, in the world's units and axes. If the object has an area and
// `radius` is not null, that becomes the radius of a circle as large.
nfk_status nf_scene_read_object_place(const Scene *scene, Field field, nfk_vec3 *place, double *radius);

// Replaces the nfk_vec3s in `points` by the object's corners.
nfk_status nf_scene_read_object_outline(const Scene *scene, Field field, List *points);

// Calls `visit` with polygons that cover what the field selects on the map, in the world's units and axes.
typedef nfk_status SelectionVisitor(void *context, const nfk_vec3 *points, uint32_t count);
nfk_status nf_scene_each_selected(const Scene *scene, Field select, SelectionVisitor *visit, void *context);

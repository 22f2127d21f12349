// The section `traffic`.
#pragma once

#include "navfolk/traffic.h"
#include "scene/scene.h"

// As nf_field_point, but as far out as roads may lie, and in the world's units and axes.
nfk_status nf_scene_read_road_point(const Scene *scene, Field field, nfk_vec3 *point);

// Appends a list of points to `points` (nfk_vec3), in the world's units and axes.
nfk_status nf_scene_read_points(const Scene *scene, Field list, List *points);

// In metres a second or with a unit, and read in the world's units.
nfk_status nf_scene_read_speed(const Scene *scene, Field field, double *speed);

// The keys `roads`, `rails`, `tiles`, `junctions` and `left_hand`.
nfk_status nf_scene_read_roads(Scene *scene, Field traffic);

// The key `changes`. The roads must have been read.
nfk_status nf_scene_read_road_changes(Scene *scene, Field traffic);

// The keys `vehicles`, `trains`, `ships`, `planes`, `cars` and `pedestrians`.
nfk_status nf_scene_read_vehicles(Scene *scene, Field traffic);

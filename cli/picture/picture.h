// A PNG of the world from above, made with no display. Points are in metres, with Y up.
#pragma once

#include "output.h"
#include "picture/trails.h"

typedef struct Picture Picture;

// Starts with the level and the navmesh of that index.
Picture *picture_begin(const Stage *stage, uint32_t navmesh);

// Trails, senses, waypoints, zones and shots, the paths still ahead, and the bodies themselves.
void picture_add_crowd(Picture *picture, const Bodies *bodies, Trails *trails);

// One of `path_count` paths; the more there are, the finer they are drawn. With no corners, only its ends are marked.
void picture_add_path(Picture *picture, nfk_vec3 start, nfk_vec3 goal, const nfk_vec3 *corners, size_t corner_count,
                      size_t path_count);

// Adds the caption and legend, writes the picture and frees it.
void picture_finish(Picture *picture, const char *caption, Output *output);

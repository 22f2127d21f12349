// The least size that a program can have been compiled with, for each struct that comes with a size or a stride.
// A row names the last field of the release that brought the struct, and stays as it is when the struct grows.
#pragma once

#include <stddef.h>

#include "navfolk/navfolk.h"

// clang-format off
// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot have them
#define ENDED_WITH(Type, field) Type: (uint32_t)(offsetof(Type, field) + sizeof(((Type *)0)->field))

#define FIRST_SIZE(pointer) \
    _Generic(*(pointer), \
        ENDED_WITH(nfk_agent_def, cost_profile), \
        ENDED_WITH(nfk_area_def, reach), \
        ENDED_WITH(nfk_brain_line, number), \
        ENDED_WITH(nfk_footpath_def, light), \
        ENDED_WITH(nfk_grid_def, wall_height), \
        ENDED_WITH(nfk_junction_def, radius), \
        ENDED_WITH(nfk_lane_def, speed), \
        ENDED_WITH(nfk_leg, wait), \
        ENDED_WITH(nfk_link_def, host_animates), \
        ENDED_WITH(nfk_navmesh_def, step), \
        ENDED_WITH(nfk_navmesh_info, index_bytes), \
        ENDED_WITH(nfk_network_def, signal_stride), \
        ENDED_WITH(nfk_noise_def, range), \
        ENDED_WITH(nfk_obstacle_def, points), \
        ENDED_WITH(nfk_path_def, or_nearest), \
        ENDED_WITH(nfk_phase, work), \
        ENDED_WITH(nfk_pose, velocity), \
        ENDED_WITH(nfk_query_def, cost_profile), \
        ENDED_WITH(nfk_ray, target), \
        ENDED_WITH(nfk_road_def, priority), \
        ENDED_WITH(nfk_roads_def, tile_pavements), \
        ENDED_WITH(nfk_route_def, leg_stride), \
        ENDED_WITH(nfk_rules_def, winning_score), \
        ENDED_WITH(nfk_shot, flying), \
        ENDED_WITH(nfk_sighting, last_position), \
        ENDED_WITH(nfk_signal_def, offset), \
        ENDED_WITH(nfk_steering, awaited), \
        ENDED_WITH(nfk_stop_line, light), \
        ENDED_WITH(nfk_transition, cause), \
        ENDED_WITH(nfk_turn_def, light), \
        ENDED_WITH(nfk_vehicle_def, wagon_count), \
        ENDED_WITH(nfk_vehicle_pose, lights), \
        ENDED_WITH(nfk_vitals, winding_up), \
        ENDED_WITH(nfk_world_def, clock), \
        ENDED_WITH(nfk_zone_def, capture_seconds), \
        ENDED_WITH(nfk_zone_info, radius))
// clang-format on

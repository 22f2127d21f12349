// The checks that traffic's entry points share.
#pragma once

#include "entity/api.h"
#include "traffic/context.h"

nfk_status nf_take_road_point(Api api, const char *what, nfk_vec3 given, Vec3 *point);
nfk_status nf_take_road_points(nfk_world *world, const char *what, const nfk_vec3 *given, uint32_t count,
                               Polyline *points);
nfk_status nf_take_vehicle(nfk_world *world, nfk_vehicle handle, Vehicle **vehicle);

// Fails with the reason why a handle names no vehicle.
nfk_status nf_refuse_vehicle(nfk_world *world, nfk_vehicle handle);

// Takes a length or speed, in metres. Zero gives `otherwise`.
nfk_status nf_take_length_or_default(nfk_world *world, const char *what, double given, double otherwise, double max,
                                     double *metres);

// Finishes the builder's network, and has it take over from the world's. The builder must still be freed.
nfk_status nf_adopt_network(nfk_world *world, NetworkBuilder *builder);

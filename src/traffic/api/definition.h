// A vehicle's definition while it is checked and turned into metres, for a new vehicle or a new job.
#pragma once

#include "traffic/api/checks.h"
#include "traffic/orders/orders.h"

#define MIN_TRAIT 0.01 // metres, or their rate

typedef struct {
    nfk_world *world;
    TrafficContext context;
    nfk_vehicle_def def;
    char name[NFK_MAX_NAME + 1];
    Vehicle model;
    ARRAY(Checkpoint) points;
    Indices route, train_measures;
} NewVehicle;

nfk_status nf_take_trait(nfk_world *world, const char *what, double given, double min, double max, float *trait);
nfk_status nf_take_vehicle_traits(nfk_world *world, const nfk_vehicle_traits *traits, Vehicle *model);

// Takes the job, its points and its quarry. The model must have its type and users.
nfk_status nf_take_job(NewVehicle *input);

// Leaves a trip's roads in `route`.
nfk_status nf_take_roads(NewVehicle *input);
void nf_new_vehicle_free(NewVehicle *input);

// pedestrians.c: checks the agent that the definition names as its body, and gives it to the model.
nfk_status nf_borrow_body(NewVehicle *input);

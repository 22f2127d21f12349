// Making way for an emergency vehicle. A car ahead of one moves towards the kerb if the road has another lane, or pulls
// over if it can be passed. Otherwise it drives on, and may cross on red with the same care as the emergency vehicle.
#include "traffic/obstacles/obstacles.h"

#define EARSHOT 40.0        // metres
#define EARSHOT_SECONDS 2.0 // and seconds of the emergency vehicle's driving
#define WALKING_PACE 2.0    // metres a second

void nf_siren_sound(TrafficContext *context, const Vehicle *emergency) {
    if (is_connector(lane_of(context, emergency->lane))) return;
    double reach = emergency->at + EARSHOT + EARSHOT_SECONDS * emergency->speed;
    for (uint32_t node = emergency->driver.nodes[0].ahead; node != NONE && node_at(context, node) < reach;
         node = neighbours_of(context, node)->ahead) {
        Vehicle *car = node_car(context, node);
        if (car == nf_quarry_in_traffic(context, emergency)) return;
        if (node % 2 || car->is_emergency) continue;
        car->orders.siren = id_of(emergency);
        note_duties(car);
    }
}

bool nf_siren_is_behind(const TrafficContext *context, const Vehicle *car) {
    const Vehicle *emergency = vehicle_by_id(context, car->orders.siren);
    return emergency && emergency->is_emergency && is_driving_car(emergency) && emergency->lane == car->lane &&
           emergency->at < car->at;
}

// Only a car that is under way begins to pull over, so one that could not be passed makes some progress each time.
bool nf_should_pull_over(const TrafficContext *context, const Vehicle *car) {
    if (!car->orders.siren || !nf_siren_is_behind(context, car)) return false;
    const Vehicle *emergency = vehicle_by_id(context, car->orders.siren);
    if (car->speed < WALKING_PACE && !car->orders.is_pulling_over) return false;
    double front = car->at + stopping_distance(car->speed, car->braking / 2);
    return nf_could_be_passed(context, emergency, car->lane, emergency->at - emergency->length, front);
}

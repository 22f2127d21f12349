// The extra work of a step for cars that have a duty: a stop, a quarry, a siren, a pass or a new top speed.
#include "traffic/obstacles/obstacles.h"

#define AT_THE_STOP 0.05 // metres
#define MAKING_WAY 15.0  // seconds after which a car that has pulled over drives on, even if it has not been passed
#define EASING 0.7       // the share of its braking with which a car pulls up, or slows to a new top speed

static void limit_to(Vehicle *car, double *speed, double limit, uint8_t wait, uint32_t blocker) {
    if (limit >= *speed) return;
    *speed = limit;
    set_wait(car, wait, blocker);
}

static double eased_speed(const TrafficContext *context, const Vehicle *car) {
    return max_of(car->speed - EASING * car->braking * context->step.seconds, 0);
}

static bool can_park(const Vehicle *car) {
    return car->claims == NONE && !is_passing(car) && !car->driver.finishing;
}

static bool may_pull_up(const TrafficContext *context, const Vehicle *car) {
    return can_park(car) && car->at >= nf_first_stopping_place(context, car);
}

static double speed_on_duty(const TrafficContext *context, Vehicle *car, double speed) {
    double seconds = context->step.seconds, to_stop = nf_to_stop(context, car), lead = nf_lead_of_quarry(context, car);
    if (to_stop < INFINITY && !is_passing(car)) {
        double gentle = to_stop < AT_THE_STOP ? 0 : safe_speed(to_stop, EASING * car->braking, seconds);
        double firm = min_of(safe_speed(to_stop, car->braking, seconds), eased_speed(context, car));
        double limit = max_of(gentle, to_stop < AT_THE_STOP ? car->speed - car->braking * seconds : firm);
        limit_to(car, &speed, limit, NFK_WAIT_CHECKPOINT, 0);
    }
    if (lead < INFINITY && lead > 0) {
        const Vehicle *quarry = nf_quarry_in_traffic(context, car);
        double limit = following_speed(context, car, quarry, lead - quarry->length, speed);
        limit_to(car, &speed, max_of(limit, eased_speed(context, car)), NFK_WAIT_FOLLOWING, id_of(quarry));
    }
    if (is_passing(car)) speed = nf_passing_speed(context, car, speed);
    if (is_lost(context, car) && may_pull_up(context, car))
        limit_to(car, &speed, eased_speed(context, car), NFK_WAIT_NO_ROUTE, 0);
    car->orders.is_pulling_over = car->orders.siren && may_pull_up(context, car) && nf_should_pull_over(context, car);
    if (car->orders.is_pulling_over) limit_to(car, &speed, eased_speed(context, car), NFK_WAIT_MAKING_WAY, 0);
    return max_of(speed, car->speed - max_of(HARD_BRAKING, car->braking) * seconds);
}

void nf_duties_limit_speeds(TrafficContext *context) {
    Fleet fleet = fleet_of(context);
    for (uint32_t i = 0; i < context->duty_count; i++) {
        uint32_t place = context->on_duty[i];
        Vehicle *car = moving_at(fleet, place);
        if (is_driving_car(car)) context->speeds[place] = speed_on_duty(context, car, context->speeds[place]);
    }
}

static void park_if_due(TrafficContext *context, Vehicle *car) {
    if (car->speed >= AT_REST || !nf_may_park(context, car)) return;
    double to_stop = nf_to_stop(context, car);
    if (to_stop < AT_THE_STOP || (to_stop < INFINITY && nf_stop_is_taken(context, car))) {
        nf_job_reach(context, car);
        nf_car_park(context, car, car->job >= NFK_JOB_GOAL ? NFK_WAIT_PARKED : NFK_WAIT_CHECKPOINT);
    } else if (is_lost(context, car) && car->steps_stood > 0 && may_pull_up(context, car)) {
        nf_car_park(context, car, NFK_WAIT_NO_ROUTE);
    } else if (car->orders.is_pulling_over) {
        car->orders.is_pulling_over = false;
        car->orders.leave_at = context->time + MAKING_WAY;
        nf_car_park(context, car, NFK_WAIT_MAKING_WAY);
    }
}

static void finish_driving(TrafficContext *context, Vehicle *car) {
    if (car->orders.set_speed > 0) {
        car->top_speed = (float)max_of(min_of(car->top_speed, eased_speed(context, car)), car->orders.set_speed);
        if (car->top_speed == car->orders.set_speed) car->orders.set_speed = 0;
    }
    if (is_passing(car)) nf_passing_step(context, car);
    if (car->is_emergency) nf_siren_sound(context, car);
    if (car->orders.siren && !nf_siren_is_behind(context, car)) car->orders.siren = car->orders.is_pulling_over = 0;
    park_if_due(context, car);
}

// Cars park and pull out only here, after all have moved. So each is either in its lane's list or among the obstacles
// for the whole of a step. No car may change lane here, since one that has just parked is in neither.
void nf_duties_finish(TrafficContext *context) {
    Fleet fleet = fleet_of(context);
    context->traffic->may_have_passers = false;
    for (uint32_t i = 0; i < context->duty_count; i++) {
        Vehicle *car = moving_at(fleet, context->on_duty[i]);
        if (car->stage == STAGE_DRIVING) {
            finish_driving(context, car);
        } else if (is_turning(car)) {
            nf_turning_step(context, car);
        } else if (car->stage == STAGE_PARKED) {
            nf_parked_step(context, car);
        }
        note_duties(car);
        context->traffic->may_have_passers |= is_passing(car);
    }
}

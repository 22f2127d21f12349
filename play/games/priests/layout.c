// Where the boat and its passengers are.
#include "view.h"

// Metres.
#define SEAT_SPACING 1.25f
#define BOAT_FLOOR 0.12f
#define HOP_HEIGHT 1.7f

static float side_of(Bank bank) {
    return bank == BANK_NEAR ? -1 : 1;
}

float boat_length(const Ferry *ferry) {
    return fminf(SEAT_SPACING * (float)ferry->puzzle.seats + 2, 7);
}

vec3s boat_position(const Ferry *ferry) {
    float berth = side_of(ferry->boat) * (SHORE - 0.55f - boat_length(ferry) / 2);
    return V3(glm_lerp(berth, -berth, glm_smooth((float)ferry->crossed)), 0, 0);
}

// More than four sit in two rows.
static vec3s seat_position(const Ferry *ferry, int seat) {
    int rows = ferry->puzzle.seats > 4 ? 2 : 1, columns = (ferry->puzzle.seats + rows - 1) / rows;
    int column = seat / rows;
    float stagger = rows > 1 ? (float)(seat % 2) - 0.5f : 0;
    float x = SEAT_SPACING * ((float)column - (float)(columns - 1) / 2) + 0.65f * stagger;
    return glms_vec3_add(boat_position(ferry), V3(x, BOAT_FLOOR, 0.7f * stagger));
}

// Priests stand upstream and devils downstream, in rows of three that are staggered so that none hides another.
static vec3s bank_position(const Ferry *ferry, int passenger) {
    bool is_devil = ferry_is_devil(ferry, passenger);
    int rank = is_devil ? passenger - ferry->puzzle.everyone.priests : passenger, row = rank / 3;
    float inland = 1.1f + 1.55f * (float)(rank % 3) + 0.7f * (float)((row + is_devil) % 2);
    float z = 1.8f + 2.1f * (float)row;
    return V3(side_of(ferry->passengers[passenger].bank) * (SHORE + inland), BANK_HEIGHT, is_devil ? z : -z);
}

// It rises before it goes over, and has gone over before it comes down.
vec3s passenger_position(const Ferry *ferry, int passenger) {
    const Passenger *who = &ferry->passengers[passenger];
    float hop = (float)who->hop;
    vec3s at = glms_vec3_lerp(bank_position(ferry, passenger), seat_position(ferry, who->seat), glm_smooth(hop));
    return raised(at, 4 * HOP_HEIGHT * hop * (1 - hop));
}

Ferry ferry_between(const Ferry *before, const Ferry *after, float share) {
    Ferry ferry = *after;
    if (before->crossings != after->crossings) return ferry;
    ferry.crossed = before->crossed + (after->crossed - before->crossed) * share;
    for (int i = 0; i < ferry_passenger_count(&ferry); i++) {
        double from = before->passengers[i].hop;
        ferry.passengers[i].hop = from + (after->passengers[i].hop - from) * share;
    }
    return ferry;
}

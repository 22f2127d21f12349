// Where an agent stands while it waits for its turn.
#include "crowd/passage/passage.h"

#define EASING_SECONDS 0.7      // in which a waiting agent closes on its place
#define SLACK 0.3               // radii from its place that are near enough
#define EXIT_STRIP_FORECOURTS 3 // the length of the strip that is left free for agents coming out
#define KEEP_RIGHT 1.0          // radii past the middle, within which an agent still waits on its own side

// The shortest move out of the forecourt and the exit strip in front of a mouth.
static Vec2 way_out_of_exit_strip(const PassageClaim *claim, Vec2 here, double radius) {
    Vec2 from_mouth = sub(here, metres_of(claim->mouth.at));
    Vec2 sideways = left_of(inward_of(claim));
    double back = -dot(from_mouth, inward_of(claim));
    double aside = dot(from_mouth, sideways);
    double forecourt = forecourt_of(claim, radius);
    if (back < -radius) return (Vec2){0};
    if (aside < -KEEP_RIGHT * radius) sideways = scale(sideways, -1);
    double fading = clamp(EXIT_STRIP_FORECOURTS - back / forecourt, 0, 1);
    double across = max_of(fading * (claim->gap / 2 + 2 * radius) - dot(from_mouth, sideways), 0) * fading;
    double outward = max_of(0.8 * forecourt - length(from_mouth), 0);
    return add(scale(sideways, across), scale(unit_or(from_mouth, sideways), outward));
}

Vec2 nf_crowd_wait(const Walker *walker, const Body *body, const Aim *aim, double pace) {
    const PassageClaim *claim = &walker->claim;
    NF_ASSERT(is_waiting(claim));
    double away = aim->left - claim->entry;
    if (away < -body->radius) return (Vec2){0}; // inside the passage, it backs out only when shoved
    Vec2 move = scale(aim->direction, clamp((away - claim->hold_off) / EASING_SECONDS, 0,
                                            pace + SLACK * body->radius / EASING_SECONDS));
    if (is_opposed(claim) && away < 2 * EXIT_STRIP_FORECOURTS * forecourt_of(claim, body->radius))
        move = add(move, scale(way_out_of_exit_strip(claim, metres_of(walker->location.at), body->radius),
                               1 / EASING_SECONDS));
    double speed = length(move) - SLACK * body->radius / EASING_SECONDS;
    return scale(unit_or(move, (Vec2){0}), clamp(speed, 0, walker->speed));
}

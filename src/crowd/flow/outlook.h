// What a walking agent sees of the crowd ahead of it, and what it makes of that.
#pragma once

#include "crowd/crowd.h"

#define MAX_SEEN 256  // a whole number of SIMD vectors
#define SAME_WAY 0.3F // the cosine above which a neighbour goes along

// The neighbours in sight, in a frame whose x is the way to the agent's next point.
typedef struct {
    uint32_t count;
    float x[MAX_SEEN], z[MAX_SEEN];
    float velocity_x[MAX_SEEN], velocity_z[MAX_SEEN]; // as a share of the agent's pace
    float wish_x[MAX_SEEN], wish_z[MAX_SEEN];         // a unit vector, or zero if it wants to stand
    float radii[MAX_SEEN];                            // its own and the agent's; zero past `count`
} Seen;

typedef struct {
    Vec2 here, forward;
    double radius, range; // metres
    double pace;          // m/s
    int turn;             // at its next point: 1 towards left_of, -1 the other way, or 0
    double inside_area;   // the squared diameters of those who go along on that side of it, in m²
    double oncoming;      // how many come the other way, each counted by how directly
    uint8_t contest;      // the most that any agent ahead, going the same way, knows of
    double momentum;      // the most that it could take over from one of those
    uint32_t opponents;   // that go another way
    bool is_in_street;    // and may meet others there: see side.h
    bool is_glance;       // between two looks in a street: it only adjusts its lane
    bool keeps_pace;      // it has been given one, as in a formation, and so overtakes nobody
    bool is_close;        // some agent is close by
    Seen seen;
} Outlook;

static inline Vec2f in_outlook(const Outlook *outlook, Vec2 v) {
    return (Vec2f){(float)dot(outlook->forward, v), (float)cross(outlook->forward, v)};
}

// For the review. It sets the walker's `flow`.
void nf_crowd_look_ahead(const CrowdStep *step, uint32_t slot);

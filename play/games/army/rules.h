// The rules of the Army page: two armies, a selection, and the orders that make groups of it.
#pragma once

#include "games/kit/gunfire.h"

#define COMPANIES 3 // in an army
#define COMPANY_SIZE 66
#define UNITS (2 * COMPANIES * COMPANY_SIZE)

// A drag of the mouse that is under way.
typedef struct {
    bool is_on;
    vec2s from, to; // on the screen
} Stroke;

// No unit is ever destroyed, so a unit's number is the index of its figure.
typedef struct {
    bool is_selected[UNITS];
    uint32_t formation; // of the next order
    bool runs_freely;   // the next order does not match speeds
    Stroke box, front;  // of the left button and of the right
    uint32_t arrivals;  // of groups that the player has sent
    Gunfire gunfire;
} Army;

void army_begin(Stage *stage);
void army_before_step(Stage *stage);
void army_after_step(Stage *stage);
Outcome army_outcome(const Stage *stage, const char **why);

uint32_t army_strength(const Stage *stage, uint32_t team);

// Copies the living units that are selected, and returns how many there are.
uint32_t army_selection(const Stage *stage, nfk_agent units[UNITS]);

// Makes one group of the selection, and sends it. A `facing` and a `width` of zero are left to the group.
void army_send(Stage *stage, vec3s goal, vec3s facing, float width);

// These apply to the groups that the selected units are in, and to later orders.
void army_reform(Stage *stage, uint32_t formation);
void army_switch_pace(Stage *stage);

void army_halt(Stage *stage);

// Has every group hunt the nearest enemy, until the player sends it elsewhere.
void army_charge(Stage *stage);

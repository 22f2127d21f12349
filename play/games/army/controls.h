// The Army page's mouse, keys and panels.
#pragma once

#include "rules.h"

void army_input(Stage *stage, Input *input);
void army_hud(Stage *stage, Ui *ui, Rect area);

// The ground under the two ends of a drag of the right button. False unless one is under way.
bool army_front(const Stage *stage, vec3s *left, vec3s *right);

// A front is drawn from its left end to its right.
static inline vec3s facing_of_front(vec3s left, vec3s right) {
    return glms_vec3_negate(right_hand(heading_to(left, right)));
}

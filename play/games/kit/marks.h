// What the games show of characters' senses and health, and of where to go.
#pragma once

#include "games/kit/hero.h"

// The cone in which each armed or patrolling enemy would see the hero, as walls cut it off. It reddens with awareness.
// It needs the query of hero.h.
void draw_sight_cones(Stage *stage, Draw *draw, nfk_agent target, float visibility);

// Rings that spread from the hero as far as its footsteps carry.
void draw_footsteps(const Stage *stage, Draw *draw, const Hero *hero);

// Over each enemy: "?" while it suspects or searches, and "!" once it has seen the target.
void show_awareness(const Stage *stage, Ui *ui, nfk_agent target);

// Over the hero, where it shows even from behind a house.
void show_hero_pointer(const Stage *stage, Ui *ui, const Hero *hero);

// Over everyone who is hurt.
void show_health_bars(const Stage *stage, Ui *ui);

// A tag over a point or, while that is out of the area, at the area's edge with an arrow.
void show_waymark(const Stage *stage, Ui *ui, Rect area, vec3s point, Colour colour, const char *text);

// Keeps a figure in the middle of the view, or as near as keeps the view's middle `margin` metres inside the level.
void follow_within_level(Stage *stage, nfk_agent agent, vec2s margin);

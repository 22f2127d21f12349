// The last minute, as checkpoints of the world with copies of the page's state.
#pragma once

#include "stage/stage.h"

#define TIMELINE_SECONDS 60

Timeline *timeline_create(void);
void timeline_destroy(Timeline *timeline);

// Called after every step; it keeps a moment when one is due, and forgets any future that was rewound from.
void timeline_record(Stage *stage);

// The times that can be gone to.
double timeline_start(const Stage *stage);
double timeline_end(const Stage *stage);

// Pauses, and goes to the latest moment kept that is not after `time`, or else the first. The future stays until
// the world next steps.
void timeline_go_to(Stage *stage, double time);

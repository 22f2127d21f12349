// A progress bar on stderr. It shows only on a terminal, and only once a job has taken long enough to notice.
#pragma once

// Starts a job. The label is a verb, such as "Baking".
void progress_begin(const char *label);

// `done` runs from 0 to 1.
void progress_report(double done);

// Ends the job and wipes the bar.
void progress_clear(void);

// A steady clock, in seconds.
double seconds_now(void);

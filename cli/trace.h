// The trace: a CSV row for each body at each chosen instant.
#pragma once

#include "bodies.h"
#include "output.h"

void trace_write_header(Output *output);
void trace_write_rows(Output *output, double time, const Bodies *bodies);

// The commands. Each returns only if it succeeded.
#pragma once

#include "options.h"

void command_run(const Options *options);
void command_path(const Options *options);
void command_bake(const Options *options);
void command_check(const Options *options);
void command_brain(const Options *options);
void command_puzzle(const Options *options);

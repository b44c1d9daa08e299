// Each scan's times at its last `make estimate`.
#pragma once

#include "estimate/card/profile.h"
#include "judge/results/results.h"

// One for each folder of work and profile, since times from others don't compare.
char *history_path_for(const char *tree, const profile *card);
// Empty if the file is missing or damaged.
results history_read(const char *path);
// A scan in `run` loses all its earlier times, since they may be of other code.
results history_after(const results *history, const results *run);

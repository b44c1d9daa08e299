// The scans whose measured times the model is judged by, under their names in measured/*.csv.
#pragma once

#include "estimate/estimate.h"
#include "judge/results/results.h"

// Before a row's name: the code in solutions/, which the times in plots/data are of.
#define CURRENT "current/"
// Before a number of threads and a scan's name: that scan, in blocks of so many.
#define RESHAPED "reshaped/"

typedef struct {
    profile card;
    results measured;
} recorded_card;

// `name` is a shipped profile's, perhaps after a folder of measured/. Both end the program if a
// file is missing or doesn't compile.
recorded_card recorded_card_load(const char *name);
// Takes a row's name, or "odd/" and a prefix in odd_scans.cu.
estimator *estimator_for(const profile *card, const char *name);

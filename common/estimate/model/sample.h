// Records a few of a launch's blocks, each to its end, to stand for them all: the first two, one
// from each of several equal parts of the grid, and the last. What the skipped blocks would have
// added to a counter is added for them, so that the last block finds that it is the last.
// A launch that only clears memory is then run from its first block on, for the next one's sake.
//
// That can't be done for blocks that read each other's signals, or that draw work from a counter.
// Their signals are then undone, so that the launch can start again.
#pragma once

#include "estimate/model/l2.h"

#define MOST_PARTS 16

typedef struct {
    enum { SAMPLE_TAKEN, SAMPLE_SIGNALS, SAMPLE_TOO_LONG } end;
    uint64_t blocks, part_count;
    // NULL where a block wasn't recorded to its end. The second block stands for the first part.
    recording *first, *parts[MOST_PARTS], *last;
    footprint used;  // by the whole launch, but for a long last block
    footprint after; // by that
    bool last_is_long;
    double instructions, weight; // of PTX in the blocks that were run, and how many they stand for
} sample;

sample take_sample(launch_setup *in, uint64_t blocks, uint64_t wave);
void sample_free(sample *owned);

const recording *stand_in(const sample *taken, uint64_t block);

// What L2 holds, from one launch to the next. Only a sample of a launch's blocks runs, so there is
// no table of lines. Each launch is taken to sweep evenly over the part of each buffer that it
// uses, and a line stays while little enough else passes through L2.
#pragma once

#include "estimate/record/record.h"

typedef struct {
    buffer_use uses[BUFFER_COUNT];
    double block_span[BUFFER_COUNT]; // how far apart one block's reads lie, on average
    bool reversed[BUFFER_COUNT];
} footprint;

// The DRAM traffic that each byte of a step's `traffic` really causes.
typedef struct {
    double read[BUFFER_COUNT];
    double written[BUFFER_COUNT], fetched[BUFFER_COUNT]; // the second to complete its sectors
} miss_rates;

typedef struct {
    const profile *card;
    double magnified; // the size that this run stands for, over its own
    double clock;     // the bytes that have passed through
    double dirty_bytes;
    double only_read_bytes;             // that came in of late with no stores among them
    address_range written[BUFFER_LOST]; // by all the launches so far
    GArray *sweeps;
} l2_cache;

l2_cache l2_flushed(const profile *card, double magnified);
void l2_free(l2_cache *owned);

// One pass over a range, as a copy or a memset makes.
buffer_use dense_use(address_range range, bool writes);

miss_rates l2_miss_rates(const l2_cache *l2, const footprint *next);
void l2_pass(l2_cache *l2, const footprint *done);

// Returns what this traffic pushes out to DRAM.
double l2_write_back(l2_cache *l2, double read_bytes, double written_bytes);

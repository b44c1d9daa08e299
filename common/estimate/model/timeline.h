// Plays a launch's blocks on some SMs, a step of a warp at a time, in order of model time.
#pragma once

#include "estimate/model/memory.h"

// A block's warps are those of `live` that it has, and else those of `recorded`. Live warps run in
// the simulator as the timeline reaches them, so that a poll finds what has been published by then.
typedef struct {
    recording *live; // the timeline frees it
    const recording *recorded;
} block_source;

typedef struct {
    launch_setup *setup;
    uint32_t sms, sm_blocks;
    uint64_t all_blocks, most_blocks; // of these SMs, and of those to play
    // No further block starts once the blocks have run `enough` instructions, and `least_blocks`
    // have started. At `too_many`, which counts signals too and doubles for a grid's last waves,
    // it is cut short, or gives up if the blocks that have ended tell no rate.
    uint64_t least_blocks, enough, too_many;
    block_source (*source_of)(uint64_t index, void *context);
    void *context;
    const miss_rates *alone; // if the last block goes on long after the others, for that time
} schedule;

typedef enum { WAIT_WORK, WAIT_MEMORY, WAIT_SIGNAL, WAIT_COUNT } wait_kind;

typedef enum { TIMELINE_ENDED, TIMELINE_TOO_LONG, TIMELINE_STUCK } timeline_end;

typedef struct {
    timeline_end end;
    double ns;
    uint64_t started, ended;  // blocks: fewer ended if it was cut short
    double next_may_start_at; // if it is launched early
    bool reads_dram;          // more than a few lines
    double sparse_ns;         // with fewer blocks than half the SMs
    // The share of the time that each part was busy.
    double dram, ports, pipe, issue, dispatch;
    double waits[WAIT_COUNT]; // of the warps that the others then waited for
} timeline_result;

timeline_result play_timeline(const schedule *plan, memory_system *memory);

// The time of one launch, and what limits it.
#pragma once

#include "estimate/model/timeline.h"

#define BLAMED_LINES 2

typedef enum {
    LIMIT_DRAM,
    LIMIT_BYTES_IN_FLIGHT,
    LIMIT_FEW_BLOCKS,
    LIMIT_L2,
    LIMIT_LOCAL_MEMORY,
    LIMIT_BANK_CONFLICTS,
    LIMIT_SHARED_MEMORY,
    LIMIT_BARRIERS,
    LIMIT_ISSUE,
    LIMIT_WAITING,
    LIMIT_LAUNCH,
    LIMIT_COUNT
} limit_kind;

const char *limit_name(limit_kind limit);

typedef struct {
    const char *file; // it lasts for good; NULL for none
    int line;
} source_place;

typedef struct {
    const char *name; // of the kernel, or "copy" or "memset"; it lasts for good
    double ns;
    limit_kind limit;
    // The rest is 0 but for a kernel.
    source_place lines[BLAMED_LINES]; // those that cost most of what limits it
    uint64_t blocks;
    int threads, registers, shared_bytes, resident_blocks;
    double occupancy; // as a share
    const machine_code *code;
    uint64_t instructions;       // that were run to time it: 0 if it took another's time
    bool early;                  // it overlaps the kernel before it
    bool reads_dram;             // more than a few lines
    double tail_ns;              // of its end, that an early launch may overlap
    double straggling_ns;        // for which only a few live blocks are at work
    double followed;             // if it is too long: about the share of it that can be followed
    double read_in, written_out; // bytes of the scan's own arrays

    double all_bytes, all_instructions; // by the whole grid; the latter of PTX, for each warp
} launch_estimate;

// Only within a driver's `launch`. The instructions expected are those of the whole scan, and save
// starting on what can't be finished. `overlapped` is the kernel before an early launch, or NULL.
timeline_end time_launch(const sim_kernel *kernel, machine_code *code, const address_range *buffers,
                         l2_cache *l2, double expected_instructions,
                         const launch_estimate *overlapped, launch_estimate *made);
// For a launch that isn't played: it leaves L2 as a sweep over all the buffers would.
void skip_long_launch(const address_range *buffers, l2_cache *l2);

// ---- limits.c ----

void find_limit(const launch_setup *in, const timeline_result *played, launch_estimate *made);

// What a block does, as the timeline needs it. Each warp's instructions are gathered into *steps*:
// stretches of work that wait for nothing outside the SM.
#pragma once

#include "estimate/code/code.h"
#include "sim/drive.h"

#define SECTOR_BYTES 32
#define LINE_BYTES 128
#define MOST_WARPS 32

// What a block touches again after L2 has lost it counts as a buffer of its own.
typedef enum {
    BUFFER_IN,
    BUFFER_OUT,
    BUFFER_WORKSPACE,
    BUFFER_OTHER,
    BUFFER_LOST,
    BUFFER_COUNT
} buffer_kind;

typedef struct {
    uint64_t first, end;
} address_range;

// What gets past L1.
typedef struct {
    float sectors_in, sectors_out; // a request, or a mask of bytes, travels like a sector
    float stored_sectors;          // those of the second that carry data
    // What the block touches for the first time, in bytes of DRAM should L2 lack it.
    float read[BUFFER_COUNT], written[BUFFER_COUNT];
    bool beside_flag; // it reads its warp's flag_line
} traffic;

typedef enum {
    STEP_WORK,
    STEP_BARRIER,       // ends at one
    STEP_ARRIVE,        // the same, but goes on
    STEP_FENCE,         // ends with one
    STEP_LET_START,     // ends by allowing an early launch of the next kernel
    STEP_AWAIT_EARLIER, // ends by waiting for the kernel before
    STEP_PREFETCH,
    STEP_POLL, // this and the rest are one strong access to global memory
    STEP_PUBLISH,
    STEP_ATOMIC
} step_kind;

typedef struct {
    step_kind kind;
    uint8_t waits, loads; // scoreboards that it waits for first, and that its global loads hold
    uint8_t barrier, barrier_warps;  // 0 warps for all
    bool adds_floats;                // of an atomic
    float cycles, load_cycle;        // of its end and its last load, with the SM to itself
    float issue_cycles, pipe_cycles; // that it takes of its scheduler, and of the pipe to the banks
    traffic moved;
    // The lines of a strong access or a prefetch, among its warp's.
    uint32_t first_line, line_count;
    uint64_t question; // the same for two strong reads only if nothing else happened between them
} step;

// How a block or a launch uses a buffer.
typedef struct {
    address_range touched, read;
    double lines, read_bytes, written_bytes;
    double whole_lines;     // that were read or written from end to end
    double partial_sectors; // written in part and never read, so that L2 must fetch the rest
} buffer_use;

typedef enum {
    COST_BYTES,
    COST_LOCAL,   // in bytes
    COST_SECTORS, // between the SMs and L2
    COST_WAVEFRONTS,
    COST_CONFLICTS,
    COST_BARRIERS,
    COST_INSTRUCTIONS,
    COST_SIGNALS,
    COST_COUNT
} cost_kind;

// What all the blocks of a launch are recorded with.
typedef struct {
    const profile *card;
    machine_code *code;
    const address_range *buffers;
    uint32_t warps;              // of a block
    double sm_warps, gpu_warps;  // resident together
    double l1_bytes;             // beside the shared memory
    double earlier_ends_at;      // in an early launch: when the kernel before it has ended
    double magnified;            // the size that this run stands for, over its own
    double weight;               // how many blocks the one now running stands for
    double (*costs)[COST_COUNT]; // by PTX line
    uint64_t instructions;       // of PTX, run so far
    uint64_t last_block;         // to have been started
    // If set, it hears of each strong access to global memory beforehand.
    void (*on_signal)(const sim_effect *effect, void *context);
    void *context;
} launch_setup;

typedef struct recording recording;

// The lines that one warp has brought into each cache.
typedef struct {
    float l1, l2;
} line_clock;

// A weak access to global memory.
typedef struct {
    uint64_t first_line;
    uint32_t ptx_line, position, deed;
} access_outline;

typedef struct {
    GArray *steps, *lines;
    struct walker *walker; // NULL once the warp has ended
    bool signals;          // it made a strong access or a prefetch
    bool in_step; // with its block: from a barrier until a load, or the end of a run of stores
    bool fresh_from_barrier; // with no weak access to global memory since
    uint32_t barriers;
    uint32_t deeds; // barriers, and weak accesses to global memory
    line_clock clock;
    access_outline last_load, last_store;
    uint64_t flag_line;                // of its last strong read since a barrier
    uint32_t polling_lanes, polled_at; // of its last strong access, if that may be a poll
} warp_record;

struct recording {
    launch_setup *setup;
    sim_block *running; // NULL once all its warps have ended
    uint64_t serial;
    uint32_t live_warps;
    uint32_t common_lines; // that it has found in L1, from other blocks
    bool counts_barriers;  // one of them is for only some of its threads
    bool after_gap; // enough blocks for all the SMs lie between it and the one recorded before
    bool has_polled;
    buffer_use uses[BUFFER_COUNT];
    warp_record warps[MOST_WARPS];
};

// ---- recorder.c ----

// Starts a block in the simulator. Warps outside the mask get no steps.
recording *recording_start(launch_setup *in, uint32_t block, uint32_t warps);
void recording_free(recording *owned);
// Gives a warp a turn, which may add steps. A strong access is the last of them, and takes effect
// at the start of the next turn.
sim_turn recording_extend(recording *of, uint32_t warp);

// ---- walker.c: from effects to steps, along the machine code ----

// One run of an anchor.
typedef struct {
    uint32_t position, runs;
    uint64_t address; // of its first lane
    float pipe_cycles;
    bool global, misses; // in L1
    traffic moved;
} visit;

typedef struct walker walker;

walker *walker_start(launch_setup *in, GArray *steps, uint32_t warp);
void walker_finish(walker *owned, bool ended);
// Moves on to the anchor that stands for this effect, and returns its visit for the caller to fill
// in. NULL if ptxas dropped the instruction or merged it into another.
visit *walker_visit(walker *self, const sim_effect *effect);
// Walks up to and including a visit, which may be NULL, and ends the step there as `kind`. A strong
// access or a prefetch gets a step to itself.
step *walker_end_step(walker *self, const visit *last, step_kind kind);
void walker_sleep(walker *self, uint32_t ns);

// ---- touches.c ----

buffer_kind buffer_at(const address_range *buffers, uint64_t address);
void widen_range(address_range *range, address_range more);

// The lines that an access touches, each with a mask of its words. Returns how many.
typedef struct {
    uint64_t line;
    uint32_t words;
} touch;
unsigned touches_of(const sim_effect *access, touch *found);
unsigned sector_mask(uint32_t words);
unsigned sectors_among(uint32_t words);

// A load or a store of local memory. `owed` carries the fractions of misses from call to call.
visit local_visit(const launch_setup *in, const machine_instruction *access, float *owed);

// For a weak access to global memory.
void pass_through_l1(recording *in, warp_record *warp, const sim_effect *access, visit *made);

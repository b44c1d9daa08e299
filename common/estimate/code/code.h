// A kernel as the card would run it. PTX says little about time: ptxas drops, merges, reorders and
// unrolls. So the model times ptxas's machine code, and takes from the simulator's run of the PTX
// only the way through it and the addresses.
//
// The two meet at *anchors*: machine instructions that stand for an effect which the simulator
// announces, by the line of PTX that ptxas says they came from.
#pragma once

#include "base/text.h"
#include "estimate/card/profile.h"

#define SCOREBOARDS 6
#define NOWHERE UINT32_MAX
#define MOST_PTX_LINES (1 << 22) // several tables have a row for each

typedef enum {
    ROLE_OTHER,
    ROLE_FLOAT,
    ROLE_INTEGER,
    ROLE_MULTIPLY, // of integers, in a pipe of its own
    ROLE_PRODUCT,  // a multiply that needs all 64 bits, and so two turns there
    ROLE_SPECIAL,  // conversions, bit counts and reciprocals, in a pipe a quarter as wide
    ROLE_SHUFFLE,
    ROLE_LOCAL, // a private array, or a spilled register
    ROLE_SHARED,
    ROLE_GLOBAL, // or generic
    ROLE_BARRIER,
    ROLE_FENCE,
    ROLE_BRANCH,
    ROLE_EXIT,
    ROLE_RETURN
} instruction_role;

typedef struct {
    instruction_role role;
    bool predicated;
    bool reconverges; // the warp's lanes meet again here, after a branch
    bool needs_warp;  // a vote or the like, which waits for lanes that are still elsewhere
    bool indexed;     // a local access to an array: a spill has a fixed place in the stack
    uint8_t stall;    // cycles until the warp's next instruction
    uint8_t bytes;    // per lane, of a wide shared or local access
    // Masks of the scoreboards that it waits for, holds until its result is there, and holds until
    // it has read its operands.
    uint8_t waits, writes, reads;
    uint32_t target;      // of a branch
    uint32_t address_key; // of a global access: the register and the offset that make its address
    uint32_t ptx_line;

    uint32_t stretch;
    bool overwritten;    // a load whose address is stored to before anything waits for it
    uint32_t stands_for; // how many runs of its PTX line; 0 unless it is an anchor
    uint32_t next_copy;  // the next anchor for that line
} machine_instruction;

// A basic block.
typedef struct {
    uint32_t first, end;
    uint32_t successors[2];
    bool announced; // it has an anchor that always runs, so no warp passes through unseen
    bool in_loop;
} stretch;

typedef struct {
    int registers, shared_bytes, local_bytes; // the last for each thread
    machine_instruction *instructions;
    uint32_t count, line_count;
    GArray *stretches;
    uint32_t *first_copy; // by PTX line
    GHashTable *routes;
} machine_code;

// ---- assemble.c ----

// Runs ptxas, unless `cache_dir` has its result. The code lasts for good. NULL, and a message for
// the caller to free, if there is none.
machine_code *code_for(const char *ptx, const char *kernel, int architecture, const char *cache_dir,
                       char **problem);

// How many blocks an SM holds.
int resident_blocks(const profile *card, const machine_code *code, uint32_t threads,
                    uint64_t dynamic_shared_bytes);

// ---- cubin.c ----

// Fills in the instructions, as far as their PTX lines. False if the layout is another than known.
bool decode_cubin(const uint8_t *cubin, size_t size, const char *kernel, int architecture,
                  machine_code *code);

// ---- routes.c ----

void map_code(machine_code *code);

static inline const stretch *stretch_at(const machine_code *code, uint32_t index) {
    return &g_array_index(code->stretches, stretch, index);
}

static inline uint32_t first_anchor(const machine_code *code, uint32_t ptx_line) {
    return ptx_line < code->line_count ? code->first_copy[ptx_line] : NOWHERE;
}

bool is_in_loop(const machine_code *code, uint32_t ptx_line);
// Whether a warp has one load's result before it makes another that the PTX runs after it.
bool is_awaited_before(const machine_code *code, uint32_t load, uint32_t later_load);

#define TO_THE_EXIT 0

// The stretches that lead from the end of one to an anchor for a line that has some, or to the
// exit. The last holds it.
const GArray *route_from(machine_code *code, uint32_t from, uint32_t ptx_line);

// A driver takes the scheduler's place: it chooses which blocks of a launch run, and when each warp
// goes on. A time model needs that, and a device of real size. So while a driver is set:
//
// - the device has the driver's attributes, and an allocation costs memory only where written;
// - new memory holds SIM_FILL in each word, and races and definedness are not checked.
//
// Results then mean nothing. Bad addresses and broken barriers still abandon the launch.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIM_FILL 0x3f800000u // the float 1

typedef struct {
    const char *name, *display_name; // mangled, and not
    const char *ptx;                 // of its whole module. It lasts for good.
    uint64_t blocks;                 // 0 if it is only asked about
    uint32_t block_threads;
    uint64_t dynamic_shared_bytes;
    bool early; // it may start before the kernel before it has ended
} sim_kernel;

typedef enum {
    SIM_EFFECT_LOAD,
    SIM_EFFECT_STORE,
    SIM_EFFECT_ATOMIC,
    SIM_EFFECT_PREFETCH,
    SIM_EFFECT_FENCE, // at device scope
    SIM_EFFECT_BARRIER,
    SIM_EFFECT_SLEEP,
    SIM_EFFECT_LET_START,     // griddepcontrol.launch_dependents
    SIM_EFFECT_AWAIT_EARLIER, // griddepcontrol.wait
    SIM_EFFECT_REPEAT         // a branch back
} sim_effect_kind;

// What a warp is about to do, other than compute or use its private memory.
typedef struct {
    sim_effect_kind kind;
    uint32_t ptx_line;
    uint32_t lanes;
    const uint64_t *address; // per lane, of an access or a prefetch
    uint32_t bytes;          // per lane; 0 for the prefetch of one line
    bool shared, strong, floats;
    bool acquires, releases; // at device scope
    bool returns;     // an atomic's old value, or a barrier's verdict that the warp may go on
    uint32_t barrier; // its number
    uint32_t amount;  // the threads that a barrier waits for (0 for all), or a sleep's nanoseconds
} sim_effect;

typedef struct {
    int architecture, multiprocessors, l2_bytes;
    int threads_per_multiprocessor, blocks_per_multiprocessor;
    int shared_bytes_per_multiprocessor, shared_bytes_per_block;

    void *context;
    int (*registers)(const sim_kernel *kernel, void *context);
    int (*resident_blocks)(const sim_kernel *kernel, void *context); // on one multiprocessor
    // Runs what it wants of the launch, by the functions below. After a report it doesn't return.
    void (*launch)(const sim_kernel *kernel, void *context);
    // A copy, or a memset if `from` is 0.
    void (*transfer)(uint64_t to, uint64_t from, uint64_t bytes, void *context);
    uint64_t most_written_bytes; // in whole pages. Writes to further pages are lost.
    // Asynchronous copies are then unsupported. Otherwise each is announced as loads or stores.
    bool refuses_copies;
} sim_driver;

// NULL for none. Free what was allocated under a driver before it goes.
void sim_drive(const sim_driver *driver);
bool sim_lost_writes(void); // since the driver was set

// The passes over the banks of shared memory, or of L1, that an access of this width takes.
unsigned sim_wavefronts(const uint64_t *address, uint32_t lanes, unsigned bytes, bool loads);

// ---- Within a driver's `launch` ----

typedef struct block sim_block;

// Warps outside the mask count as exited. What isn't freed goes with the launch.
sim_block *sim_start_block(uint32_t index, uint32_t warps);
void sim_free_block(sim_block *started);

typedef struct {
    uint64_t instructions; // 0 if it waits at a barrier
    bool ended;
    bool wrote; // the strong access that it had stopped at changed memory
} sim_turn;

// Runs a warp until it waits, ends or has had a long turn. It also stops after announcing a strong
// access to global memory, which is then the first thing in its next turn.
sim_turn sim_run_warp(sim_block *in, uint32_t index,
                      void (*announce)(const sim_effect *effect, void *context), void *context);

// The bytes at a global address, as far as its 16-byte boundary, to read or change. Or NULL.
void *sim_bytes_at(uint64_t address);

// The user's line for a line of the running kernel's PTX. 0 if there is none.
int sim_source_line(uint32_t ptx_line, const char **file);

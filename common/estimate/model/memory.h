// The way from an SM to DRAM and back. Each part is a queue that serves in order of arrival. They
// work at once, so a request waits for the slowest. Times are in nanoseconds.
#pragma once

#include "estimate/model/l2.h"

typedef struct {
    double free_at, busy;
} queue;

// Returns how long the work waits before its turn.
static inline double enqueue(queue *to, double now, double work) {
    const double wait = MAX(to->free_at - now, 0);
    to->free_at = now + wait + work;
    to->busy += work;
    return wait;
}

typedef struct {
    queue in, out;
} sm_ports;

typedef struct {
    const profile *card;
    l2_cache *l2;
    miss_rates rates;
    double weight;    // how many of the GPU's blocks each modelled one runs beside, itself included
    double stretch;   // and how many the running one stands for, that run at other times
    double sm_blocks; // resident together
    double sharers;   // how many replayed blocks have their part of the workspace in one line
    queue l2_in, l2_out, dram;
    queue link; // between the halves of L2, which stores and first reads share
    // Nanoseconds of DRAM's work, fading. The stores are what it would be if L2 kept none.
    double recent_reads, recent_writes, recent_stores, recent_at;
    double all_reads, all_writes;       // the same, unfaded
    double fetched_bytes, stored_bytes; // by the whole GPU
    double dirty_before;                // L2's dirty_bytes at the start
    struct {
        double read[BUFFER_COUNT], written[BUFFER_COUNT];
    } moved;                          // by the modelled blocks
    double drained_at;                // when the last store or atomic is through
    GArray *prefetches[BUFFER_COUNT]; // that no load has used yet
    size_t used_prefetches[BUFFER_COUNT];
    double unprefetched[BUFFER_COUNT]; // bytes that were loaded first, so a prefetch comes too late
    GHashTable *lines;                 // that have had strong accesses
    GHashTable *sole_updaters; // by an atomic's first word: a recording, or NULL for several
    double rewrite_backlog, polled_at; // see signal_backlog
    double polls;                      // the most that each warp has had under way at once, summed
    double polling_blocks;             // that those warps were in
    double signal_miss_rate;           // at their first read
} memory_system;

// What a warp's loads share the queues with.
typedef struct {
    // These stand in for chance, and are the same for a tile's warps at one point of its life.
    double uniform;  // from 0 to 1
    double lateness; // with mean 0 and deviation 1

    double block_bytes;    // that its tile's warps wait for at once
    double coming_sectors; // what the resident warps that have loaded nothing yet will ask for
    bool last_wave;        // no later blocks will come, that may get ahead of it
} load_context;

typedef struct {
    double held;    // how long the warp can't go on, since the queues take no more
    double latency; // of its loads
} delays;

// ---- dram.c ----

// Queues a block's misses, and what its stores push out of L2.
void dram_ask(memory_system *memory, double read_bytes, double written_bytes, double now);
double dram_work_ns(const profile *card, double read_bytes, double written_bytes);
double dram_backlog(const memory_system *memory, double now);
// The share of its time that was asked for of late. It may be over 1.
double dram_load(const memory_system *memory, double now);
double dram_latency(const memory_system *memory, double now);
// What that load adds to a block's wait for its reads, and to a signal. Signals wait behind stores
// even if L2 keeps them.
double dram_block_delay(const memory_system *memory, double block_bytes, double now);
double dram_signal_delay(const memory_system *memory, double now);

// ---- memory.c ----

memory_system memory_start(l2_cache *l2, miss_rates rates, double weight);
void memory_free(memory_system *owned);
delays memory_move(memory_system *memory, sm_ports *ports, const traffic *moved, double now,
                   load_context seen);
// Only takes its turns in the queues: signals.c knows the rest.
void memory_send_signal(memory_system *memory, sm_ports *ports, const traffic *moved, double now);
void memory_prefetch(memory_system *memory, const traffic *moved, double now);
// DRAM's time for the whole launch, which has `times` the traffic so far. It leaves out the
// prefetches for blocks that were not played.
double memory_whole_ns(const memory_system *memory, double times);
// What a signal or a fence waits behind the data.
double signal_congestion(const memory_system *memory, const sm_ports *ports, double now);
// `new_bytes` are a block's first reads, and `missed_bytes` those of them that come from DRAM.
double link_ns(const profile *card, double stored_bytes, double new_bytes, double missed_bytes);

// ---- transfer.c ----

// A copy, or a memset if `from` is 0.
double transfer_ns(l2_cache *l2, const address_range *buffers, uint64_t to, uint64_t from,
                   uint64_t bytes);

// ---- signals.c ----

typedef struct {
    queue turns;
    queue rewrites; // of polled sectors, which polls wait for
    double written_at;
    unsigned absent;  // the sectors that L2 has lost since they were cleared
    unsigned patched; // those of them that have been written in part
    unsigned stale;   // the sectors that were written since they were last read
    unsigned polled;  // those that a poll has ever read
    bool updated;     // by an atomic, ever
    bool of_sharers;  // only one group of the replayed blocks updates it
    GSList *sleepers; // warps that poll it in vain
    uint32_t spinning_loads,
        spinning_atomics; // warps that will ask the same again, first of this line
} signal_line;

typedef struct {
    unsigned half;             // of L2, that its SM is next to: 0 or 1
    const recording *replayed; // NULL for a live warp
    uint64_t block;            // among those that are played
} asker;

signal_line *signal_line_at(memory_system *memory, uint64_t line);
// What it takes to answer each warp that spins on the line once. No read of it is quicker.
double signal_round_ns(const memory_system *memory, const signal_line *line);
// How long recent polls would still wait for the rewrites of their lines, on average.
double signal_backlog(const memory_system *memory, double now);
// An atomic whose result nobody needs holds its warp only if it waits for longer than this.
double queued_atomics_ns(const memory_system *memory, const step *atomic);
// The latency of a strong read of these lines, or how long a write waits for its turn. A prefetch
// only brings them in.
double signal_latency(memory_system *memory, const step *access, const touch *lines, asker from,
                      double now);

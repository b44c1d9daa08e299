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
    double weight;  // how many of the GPU's blocks each modelled one runs beside, itself included
    double stretch; // the launch's length over what is modelled of it
    double sharers; // how many replayed blocks have their part of the workspace in one line
    queue l2_in, l2_out, dram;
    double recent_reads, recent_writes, recent_at; // DRAM's load: nanoseconds of work, fading
    struct {
        double read[BUFFER_COUNT], written[BUFFER_COUNT];
    } moved;                          // by the modelled blocks
    double drained_at;                // the last store
    GArray *prefetches[BUFFER_COUNT]; // that no load has used yet
    size_t used_prefetches[BUFFER_COUNT];
    double unprefetched[BUFFER_COUNT]; // bytes that were loaded first, so a prefetch comes too late
    GHashTable *lines;                 // that have had strong accesses
    double crowded_until;              // the longest queue at one of them
    double rewrite_backlog, polled_at; // the mean that recent polls met there
    double signal_miss_rate;           // at their first read
} memory_system;

// What a warp's loads share the queues with.
typedef struct {
    // These stand in for chance, and are the same for a block's warps at one point of its life.
    double uniform;  // from 0 to 1
    double lateness; // with mean 0 and deviation 1

    double breadth;        // from 0 to 1: how many of the memory's queues its block waits for
    double coming_sectors; // what the resident warps that have loaded nothing yet will ask for
    bool overtaken;        // later blocks will come, and may get ahead of it
} load_context;

typedef struct {
    double held;    // how long the warp can't go on, since the queues take no more
    double latency; // of its loads
} delays;

// ---- memory.c ----

memory_system memory_start(l2_cache *l2, miss_rates rates, double weight, double stretch);
void memory_free(memory_system *owned);
delays memory_move(memory_system *memory, sm_ports *ports, const traffic *moved, double now,
                   load_context seen);
void memory_prefetch(memory_system *memory, const traffic *moved, double now);
// DRAM's work so far, less the prefetches for blocks that were not played.
double memory_used_ns(const memory_system *memory);
// What a request that hits in L2 waits behind others.
double memory_congestion(const memory_system *memory, const sm_ports *ports, double now);
// The share of DRAM's time that was asked for of late. It may be over 1.
double memory_load(const memory_system *memory, double now);
// What the recent load adds to a read from DRAM, and the whole of such a read.
double memory_loaded_delay(const memory_system *memory, double now);
double memory_miss_latency(const memory_system *memory, double now);

// A copy, or a memset if `from` is 0.
double transfer_ns(l2_cache *l2, const address_range *buffers, uint64_t to, uint64_t from,
                   uint64_t bytes);

// ---- signals.c ----

typedef struct {
    queue turns;
    queue rewrites; // of polled sectors, which polls from the far half wait for
    double written_at;
    unsigned absent;        // the sectors that L2 has lost since they were cleared
    unsigned patched;       // those of them that have been written in part
    unsigned stale;         // the sectors that were written since they were last read
    unsigned polled;        // those that a poll has ever read
    bool updated;           // by an atomic, ever
    const recording *owner; // the one replayed block whose atomics these all were, or NULL
    GSList *sleepers;       // warps that poll it in vain
    uint32_t sleeping;      // how many
} signal_line;

typedef struct {
    unsigned half;             // of L2, that its SM is next to: 0 or 1
    const recording *replayed; // NULL for a live warp
    uint64_t block;            // among those that are played
} asker;

signal_line *signal_line_at(memory_system *memory, uint64_t line);
// The latency of a strong read of these lines, or how long a write waits for its turn. A prefetch
// only brings them in.
double signal_latency(memory_system *memory, const step *access, const touch *lines, asker from,
                      double now);

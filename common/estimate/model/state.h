// A timeline while it plays.
#pragma once

#include "estimate/model/timeline.h"

#define SCHEDULERS 4
#define BARRIERS 16

typedef struct {
    queue schedulers[SCHEDULERS], pipe, barriers;
    double fences, fenced_at; // how many are under way, fading since the last
    sm_ports ports;
    uint32_t placed_blocks;
    unsigned half; // see asker
} multiprocessor;

typedef struct place place;

typedef struct {
    place *block;
    uint32_t index;
    queue *scheduler;
    const warp_record *record;
    const step *next; // while it is in the heap: see next_step
    bool live, sleeps, has_loaded, has_let_start;
    double sectors; // asked for since it last waited
    uint32_t step_index, loads;
    uint32_t polls, most_polls; // since it last waited, and ever
    double loaded_at[SCOREBOARDS], last_loaded_at;
    uint8_t signalled;          // scoreboards that a strong read holds
    uint64_t question;          // the last strong read
    double asked_at, stored_at; // the last: when L2 has all its stores
    // Of its last strong read: what it took, what a load beside it takes, and signal_round_ns.
    double answer_ns, flag_ns, round_ns;
    uint32_t *counted_in;     // of a signal_line, while it spins there
    double waits[WAIT_COUNT]; // since its last barrier
} warp;

typedef struct {
    uint32_t arrived, waiting, expected; // a count, a mask and a count of warps
    double opens_at;
} barrier;

// Room for one block on an SM.
struct place {
    multiprocessor *sm;
    block_source source;
    uint64_t index;
    uint32_t running_warps;
    double stretch; // see memory_system
    bool has_polled;
    barrier barriers[BARRIERS];
    warp *warps;
};

typedef struct {
    double time;
    warp *warp;
} event;

typedef struct {
    const schedule *plan;
    const profile *card;
    memory_system *memory;
    uint32_t block_warps;
    event *heap; // a warp is in it once at most
    size_t events;
    GArray *starts, *ends; // of blocks, in order
    queue dispatch;
    uint64_t resident, yet_to_load; // blocks, and warps
    uint64_t signal_cost;           // to the host
    double counted_at;
    bool all_started; // that will be played
    bool published;   // since the sleepers last all woke
    timeline_result result;
} timeline;

// NULL if the warp has ended, or is live and must first run on.
static inline const step *next_step(const warp *who) {
    const GArray *steps = who->record->steps;
    return who->step_index < steps->len ? &g_array_index(steps, step, who->step_index) : NULL;
}

static inline const touch *lines_of(const warp *who, const step *access) {
    return &g_array_index(who->record->lines, touch, access->first_line);
}

static inline asker asker_of(const warp *who) {
    return (asker){who->block->sm->half, who->live ? NULL : who->block->source.recorded,
                   who->block->index};
}

// ---- blocks.c ----

void push_event(timeline *t, warp *who, double time);
event pop_event(timeline *t);
// The warp takes its next step then, or once the loads that it needs are there.
void go_on_at(timeline *t, warp *who, double time);
void start_block(timeline *t, place *in, double now);
void arrive(timeline *t, warp *who, const step *done, double now, double end);
// The next kernel may start early once every warp has done this, or has ended.
void let_start(timeline *t, warp *who, double now);
void end_warp(timeline *t, warp *who, double now);

// ---- warps.c ----

void run_warp(timeline *t, warp *who, double now);

// ---- polling.c ----

// A warp that asks the same again, with nothing written since, sleeps until something is.
bool falls_asleep(timeline *t, warp *who, const step *poll);
void wake(timeline *t, warp *who, double time);
// Returns its latency. The lines of `access` may be forgotten by then.
double run_signal(timeline *t, warp *who, const step *access, double now);

// One step of one warp. It waits its turn at its scheduler and at the SM's pipe, takes as long as
// it would alone, and hands its traffic to the memory system.
#include "estimate/model/state.h"

#include <math.h>

// A signal that takes longer than this many of DRAM's latencies is in a queue, which is no matter
// of luck. Fitted to lookbacks.
#define MOST_VARYING_LATENCIES 6.0

// From the fences of a kernel that copies tiles.
#define IDLE_STORE_SHARE 0.1
#define LOADED_STORE_SHARE 0.2
#define CROWDING_AMONG_LOADS 1.5 // times that of bare fences, which the profile has
#define MOST_FENCE_CROWDING 0.5  // of a lone fence's time: past that they go together

// While data moves, a fence meets this share of the wait at a crowded line again. From traces of
// fenced scans.
#define CROWDED_FENCE_SHARE 0.7
#define MOVING_LOAD 0.3     // of DRAM, from which on it meets all of that share
#define UNCROWDED_TRIPS 2.0 // to L2's far half, that any signal may take

// What a store adds to the fence after it. On an idle GPU the two nearly travel together.
static double store_ns(const timeline *t, double now) {
    return IDLE_STORE_SHARE * t->card->l2_home_ns +
           LOADED_STORE_SHARE * fmin(dram_signal_delay(t->memory, now), t->card->copy_75_ns);
}

static load_context draw_context(uint64_t tile, uint32_t loads) {
    uint64_t bits = (tile * 1000003 + loads + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    bits ^= bits >> 32;
    // Gumbel's distribution, that of the slowest of many, less its mean (Euler's constant) and over
    // its deviation (pi / sqrt(6)).
    const float chance = ((float)(bits & 0xffff) + 0.5f) / 65536;
    return (load_context){(double)(bits >> 16 & 0xffff) / 65536,
                          (-logf(-logf(chance)) - 0.5772) / 1.2825};
}

static void note_loads(warp *who, const step *done, double arrives_at) {
    who->last_loaded_at = MAX(who->last_loaded_at, arrives_at);
    for (int i = 0; i < SCOREBOARDS; i++)
        if (done->loads >> i & 1)
            who->loaded_at[i] = who->last_loaded_at;
    who->signalled =
        done->kind >= STEP_POLL ? who->signalled | done->loads : who->signalled & ~done->loads;
}

// A fence meets the queues on each of its trips to L2, and waits for the others of its SM.
static double fence_ns(timeline *t, multiprocessor *sm, double now) {
    const profile *card = t->card;
    const double trips = card->fence_ns / card->l2_near_ns;
    const double queued = card->hit_share * dram_signal_delay(t->memory, now) / 2 +
                          signal_congestion(t->memory, &sm->ports, now);
    const double alone = card->fence_ns + trips * queued;
    const double others = sm->fences * exp((sm->fenced_at - now) / alone);
    sm->fences = others + 1;
    sm->fenced_at = now;
    const double crowding = others * CROWDING_AMONG_LOADS * card->fence_crowding_ns;
    return alone * (1 + MIN(crowding / card->fence_ns, MOST_FENCE_CROWDING));
}

// The warp's last answer tells how crowded its lines are, for each fence until the next.
static double crowded_fence_ns(const timeline *t, const warp *who, double now) {
    const double wait = fmax(who->answer_ns, signal_backlog(t->memory, now));
    const double moving = fmin(dram_load(t->memory, now) / MOVING_LOAD, 1);
    return CROWDED_FENCE_SHARE * moving * MAX(wait - UNCROWDED_TRIPS * t->card->l2_home_ns, 0);
}

// A fence goes to every slice of L2, and so also queues behind the warps that spin on a line.
static double fence_end(timeline *t, const warp *who, double sent, double now) {
    const double start = MAX(sent, who->stored_at);
    return fmax(start + fence_ns(t, who->block->sm, now) + crowded_fence_ns(t, who, now),
                start + who->round_ns);
}

// A warp that signals with no barrier has a tile of its own, and so its own luck with its loads.
static bool works_alone(const warp *who) {
    return who->live && who->record->signals && who->record->barriers == 0;
}

static delays move_data(timeline *t, warp *who, const step *done, double now) {
    const bool alone = works_alone(who);
    const uint64_t tile =
        alone ? who->block->index * t->block_warps + who->index : who->block->index;
    load_context seen = done->loads ? draw_context(tile, who->loads) : (load_context){0};
    who->sectors += done->moved.sectors_in;
    t->yet_to_load -= !who->has_loaded;
    who->has_loaded = true;
    if (!done->loads || done->moved.sectors_out > done->moved.sectors_in)
        who->stored_at = fmax(who->stored_at, now + store_ns(t, now));
    seen.block_bytes = who->sectors * (alone ? 1 : t->block_warps) * SECTOR_BYTES;
    seen.coming_sectors = who->sectors * (double)t->yet_to_load;
    seen.last_wave = t->all_started;
    delays took = memory_move(t->memory, &who->block->sm->ports, &done->moved, now, seen);
    if (done->moved.beside_flag)
        took.latency = fmax(took.latency, who->flag_ns);
    return took;
}

static delays send_signal(timeline *t, warp *who, const step *done, double now) {
    const profile *card = t->card;
    const double lateness = draw_context(~who->block->index, who->loads).lateness;
    memory_send_signal(t->memory, &who->block->sm->ports, &done->moved, now);
    const double latency = run_signal(t, who, done, now);
    if (done->kind == STEP_PUBLISH)
        who->stored_at = fmax(who->stored_at, now + latency + store_ns(t, now));
    else if (done->kind == STEP_ATOMIC) // a fence needn't wait for the way back
        who->stored_at = MAX(who->stored_at, now + latency - card->l2_home_ns / 2);
    const bool unawaited = done->kind == STEP_ATOMIC && !done->loads;
    if (unawaited)
        t->memory->drained_at = MAX(t->memory->drained_at, now + latency - card->l2_home_ns);
    const double varying = MIN(latency, MOST_VARYING_LATENCIES * card->dram_ns);
    return (delays){unawaited ? fmax(latency - queued_atomics_ns(t->memory, done), 0) : 0,
                    MAX(latency + varying * card->scatter * lateness, 0)};
}

static delays use_memory(timeline *t, warp *who, const step *done, double now) {
    if (done->kind >= STEP_POLL)
        return send_signal(t, who, done, now);
    if (done->kind == STEP_PREFETCH) {
        memory_prefetch(t->memory, &done->moved, now);
        signal_latency(t->memory, done, lines_of(who, done), asker_of(who), now);
        return (delays){0};
    }
    return done->moved.sectors_out > 0 ? move_data(t, who, done, now) : (delays){0};
}

// The step is a copy, since a live warp's array may move.
static void run_step(timeline *t, warp *who, const step done, double now) {
    multiprocessor *sm = who->block->sm;
    const double cycle = 1 / t->card->clock_ghz;
    const double issue_wait = enqueue(who->scheduler, now, done.issue_cycles * cycle);
    const double pipe_wait =
        done.pipe_cycles > 0 ? enqueue(&sm->pipe, now, done.pipe_cycles * cycle) : 0;
    const double start = now + MAX(issue_wait, pipe_wait);
    const double worked =
        MAX(start + done.cycles * cycle,
            MAX(who->scheduler->free_at, done.pipe_cycles > 0 ? sm->pipe.free_at : 0));
    who->step_index++;
    if (done.waits) {
        who->loads++;
        who->sectors = who->polls = 0;
    }
    t->memory->stretch = t->resident > 1 ? who->block->stretch : 1;
    const delays delay = use_memory(t, who, &done, now);
    if (done.loads)
        note_loads(who, &done, start + done.load_cycle * cycle + delay.latency);
    const double sent = MAX(worked, now + delay.held);
    double end = sent;
    if (done.kind == STEP_FENCE)
        end = fence_end(t, who, sent, now);
    else if (done.kind == STEP_AWAIT_EARLIER)
        end = MAX(sent, t->plan->setup->earlier_ends_at);
    else if (done.kind == STEP_LET_START)
        let_start(t, who, sent);

    who->waits[WAIT_WORK] += worked - now;
    who->waits[done.kind == STEP_ATOMIC ? WAIT_SIGNAL : WAIT_MEMORY] += sent - worked;
    who->waits[WAIT_SIGNAL] += end - sent;
    if (done.kind == STEP_BARRIER || done.kind == STEP_ARRIVE)
        arrive(t, who, &done, now, end);
    else
        go_on_at(t, who, end);
}

void run_warp(timeline *t, warp *who, double now) {
    const step *next = who->next;
    if (!next && who->live && who->record->walker) {
        who->record->steps->len = who->record->lines->len = who->step_index = 0;
        // It runs nothing only if its lanes came to a barrier apart, and the last aren't there yet.
        const bool ran = recording_extend(who->block->source.live, who->index).instructions > 0;
        t->plan->setup->instructions += !ran;
        go_on_at(t, who, ran ? now : now + t->card->l2_near_ns);
    } else if (!next) {
        end_warp(t, who, now);
    } else if (next->kind < STEP_POLL || !falls_asleep(t, who, next)) {
        run_step(t, who, *next, now);
    }
}

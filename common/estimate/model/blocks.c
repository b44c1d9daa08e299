// The heap of events, and the life of a block: its start on an SM, its barriers and its end.
#include "estimate/model/state.h"
#include "sim/support/prefetch.h"

#include <string.h>

// ---- Events ----

void push_event(timeline *t, warp *who, double time) {
    who->next = next_step(who);
    size_t at = t->events++;
    for (; at > 0 && t->heap[(at - 1) / 2].time > time; at = (at - 1) / 2)
        t->heap[at] = t->heap[(at - 1) / 2];
    t->heap[at] = (event){time, who};
}

event pop_event(timeline *t) {
    const event first = t->heap[0];
    const event moved = t->heap[--t->events];
    size_t at = 0;
    for (size_t child = 1; child < t->events; at = child, child = 2 * child + 1) {
        child += t->heap[child + 1].time < t->heap[child].time;
        if (t->heap[child].time >= moved.time)
            break;
        t->heap[at] = t->heap[child];
    }
    t->heap[at] = moved;
    // Thousands of warps take turns, so the coming ones have long left the host's cache.
    if (t->events > 2) {
        prefetch(t->heap[0].warp->next, sizeof(step));
        prefetch(t->heap[1].warp, sizeof(warp));
        prefetch(t->heap[2].warp, sizeof(warp));
    }
    return first;
}

static double ready_time(warp *who, const step *next, double time) {
    const unsigned waits = next ? next->waits : 0;
    double ready = time;
    for (int i = 0; waits >> i; i++)
        if (waits >> i & 1)
            ready = MAX(ready, who->loaded_at[i]);
    if (ready > time)
        who->waits[waits & who->signalled ? WAIT_SIGNAL : WAIT_MEMORY] += ready - time;
    return ready;
}

void go_on_at(timeline *t, warp *who, double time) {
    push_event(t, who, ready_time(who, next_step(who), time));
}

// ---- Blocks ----

static void count_resident(timeline *t, int change, double now) {
    if ((double)t->resident * t->memory->weight < t->card->sms / 2.0)
        t->result.sparse_ns += MAX(now - t->counted_at, 0);
    t->counted_at = now;
    t->resident += change;
}

// How many blocks this one stands for. Their cost decides how many will start, and is unknown in
// the first wave, so the later ones stand for all that it has left.
static double stretch_from(const schedule *plan, uint64_t index) {
    const double wave = (double)plan->sms * plan->sm_blocks;
    const double least = (double)plan->all_blocks / (double)plan->most_blocks;
    if ((double)index < wave)
        return least;
    const double affordable =
        ((double)index - wave / 2) * (double)plan->enough / (double)(plan->setup->instructions + 1);
    const double played =
        MIN(MAX(affordable, (double)plan->least_blocks), (double)plan->most_blocks);
    return ((double)plan->all_blocks - wave * least) / (played - wave);
}

void start_block(timeline *t, place *in, double now) {
    const schedule *plan = t->plan;
    const uint64_t index = t->starts->len;
    // Replayed blocks are alike, and the few SMs that play them would share them too unevenly.
    const bool has_share = plan->enough == UINT64_MAX &&
                           (uint64_t)in->sm->placed_blocks * plan->sms >= plan->most_blocks;
    t->all_started |= index >= plan->least_blocks && plan->setup->instructions >= plan->enough;
    if (t->all_started || has_share)
        return;
    const double start = now + enqueue(&t->dispatch, now, t->card->dispatch_ns * t->memory->weight);
    g_array_append_val(t->starts, start);
    count_resident(t, 1, now);
    t->all_started = index + 1 == plan->most_blocks;
    t->yet_to_load += t->block_warps;
    *in = (place){in->sm,         plan->source_of(index, plan->context), index,
                  t->block_warps, .stretch = stretch_from(plan, index),  .warps = in->warps};
    // So that warp 0, which often does more, is not always with the same scheduler.
    const uint32_t first_scheduler = in->sm->placed_blocks++ * (t->block_warps | 1);
    for (uint32_t i = 0; i < t->block_warps; i++) {
        const bool live = in->source.live && in->source.live->warps[i].steps;
        in->warps[i] =
            (warp){in, i, &in->sm->schedulers[(first_scheduler + i) % SCHEDULERS],
                   &(live ? in->source.live : in->source.recorded)->warps[i], .live = live};
        push_event(t, &in->warps[i], start);
    }
}

static void end_block(timeline *t, place *in, double now) {
    if (in->source.live)
        recording_free(g_steal_pointer(&in->source.live));
    t->result.ns = MAX(t->result.ns, now);
    g_array_append_val(t->ends, now);
    count_resident(t, -1, now);
    start_block(t, in, now + t->card->turnover_ns + t->card->turnover_warp_ns * t->block_warps);
    if (t->resident == 1 && t->all_started && t->plan->alone) {
        t->memory->weight = 1;
        t->memory->rates = *t->plan->alone;
    }
}

// ---- Barriers ----

static void blame(timeline *t, const warp *last) {
    for (int i = 0; i < WAIT_COUNT; i++)
        t->result.waits[i] += last->waits[i];
}

static void open_if_complete(timeline *t, const warp *last, barrier *at) {
    place *in = last->block;
    if (at->arrived == 0 || at->arrived < (at->expected ? at->expected : in->running_warps))
        return;
    blame(t, last);
    for (uint32_t rest = at->waiting; rest; rest &= rest - 1) {
        warp *released = &in->warps[__builtin_ctz(rest)];
        memset(released->waits, 0, sizeof released->waits);
        go_on_at(t, released, at->opens_at + t->card->barrier_cycles / t->card->clock_ghz);
    }
    *at = (barrier){0};
}

void arrive(timeline *t, warp *who, const step *done, double now, double end) {
    const double work = t->card->barrier_warp_cycles / t->card->clock_ghz;
    barrier *at = &who->block->barriers[done->barrier];
    const double turn = now + enqueue(&who->block->sm->barriers, now, work);
    at->opens_at = MAX(at->opens_at, MAX(turn, end) + work);
    at->expected = done->barrier_warps;
    at->arrived++;
    if (done->kind == STEP_BARRIER)
        at->waiting |= 1u << who->index;
    else
        go_on_at(t, who, end);
    open_if_complete(t, who, at);
}

void let_start(timeline *t, warp *who, double now) {
    if (!who->has_let_start)
        t->result.next_may_start_at = MAX(t->result.next_may_start_at, now);
    who->has_let_start = true;
}

void end_warp(timeline *t, warp *who, double now) {
    place *in = who->block;
    let_start(t, who, now);
    t->yet_to_load -= !who->has_loaded;
    if (--in->running_warps == 0) {
        blame(t, who);
        end_block(t, in, now);
        return;
    }
    in->barriers[0].opens_at = MAX(in->barriers[0].opens_at, now);
    open_if_complete(t, who, &in->barriers[0]);
}

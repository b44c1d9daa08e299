#include "estimate/model/state.h"

#include <math.h>

#define FEW_LINES 64.0
#define LEAST_ENDED 32 // blocks, to tell a rate from

// The more blocks take turns, the more of a warp has left the host's cache by its next signal.
static bool is_affordable(const timeline *t) {
    enum { BLOCKS_PER_INSTRUCTION = 700 }; // with so many, a signal costs as much as one
    const uint64_t wave = (uint64_t)t->plan->sms * t->plan->sm_blocks;
    const uint64_t signals =
        t->signal_cost * MIN(wave, t->plan->most_blocks) / BLOCKS_PER_INSTRUCTION;
    // The grid's last blocks have ever fewer others to wait for, which no rate would tell.
    const bool is_ending = t->starts->len + wave >= t->plan->all_blocks && t->ends->len > 0;
    return (t->plan->setup->instructions + signals) / (is_ending ? 2 : 1) < t->plan->too_many;
}

// Blocks that found no work end early, and tell nothing of the others.
static bool has_rate(const GArray *ends, double now) {
    return ends->len >= LEAST_ENDED && g_array_index(ends, double, ends->len - 1) > now / 2;
}

// A loop may read one flag many times and still not be waiting for it.
static void run_events(timeline *t, warp *warps, size_t warp_count) {
    enum { MOST_IDLE_ROUNDS = 1 << 12 };
    double now = 0;
    for (int idle_rounds = 0; t->resident > 0; t->published = false) {
        while (t->events > 0 && is_affordable(t)) {
            const event next = pop_event(t);
            run_warp(t, next.warp, now = next.time);
        }
        idle_rounds = t->published ? 0 : idle_rounds + 1;
        if (t->events > 0 || idle_rounds == MOST_IDLE_ROUNDS) {
            if (t->events == 0 || idle_rounds >= 2)
                t->result.end = TIMELINE_STUCK;
            else if (!has_rate(t->ends, now))
                t->result.end = TIMELINE_TOO_LONG;
            return;
        }
        for (size_t i = 0; i < warp_count; i++)
            wake(t, &warps[i], now);
    }
}

// The first eighth to end are left out. That is fitted to the same launches, played in full.
static double recent_block_ns(const GArray *ends) {
    const uint32_t last = ends->len - 1, apart = last - last / 8;
    return (g_array_index(ends, double, last) - g_array_index(ends, double, last - apart)) / apart;
}

// Between whole waves, since blocks may well start in bursts. The first two meet too few stores and
// polls, and are left out if there are enough.
static double steady_block_ns(const timeline *t) {
    const uint64_t wave = (uint64_t)t->plan->sms * t->plan->sm_blocks;
    const uint64_t started = t->starts->len;
    if (started < 3 * wave)
        return t->resident > 0 ? recent_block_ns(t->ends) : t->result.ns / (double)started;
    const uint64_t apart = MAX(started / wave - 3, 1) * wave;
    double sum = 0;
    for (uint64_t i = started - wave; i < started; i++)
        sum += g_array_index(t->starts, double, i) - g_array_index(t->starts, double, i - apart);
    return sum / (double)wave / (double)apart;
}

static void sum_up(timeline *t, const multiprocessor *sms) {
    timeline_result *result = &t->result;
    const memory_system *memory = t->memory;
    result->ns = MAX(result->ns, MAX(memory->drained_at, memory->dram.free_at));
    result->started = t->starts->len;
    result->ended = t->ends->len;
    result->reads_dram = memory->fetched_bytes > FEW_LINES * LINE_BYTES;
    result->dispatch = t->dispatch.busy / result->ns;
    result->ports = MAX(MAX(MAX(memory->l2_in.busy, memory->l2_out.busy), memory->link.busy),
                        MAX(sms->ports.in.busy, sms->ports.out.busy)) /
                    result->ns;
    result->pipe = MAX(sms->pipe.busy, sms->barriers.busy) / result->ns;
    for (int i = 0; i < SCHEDULERS; i++)
        result->issue += sms->schedulers[i].busy / SCHEDULERS / result->ns;
}

// As though the blocks that were not played had gone on in the same way.
static void extrapolate(timeline *t) {
    timeline_result *played = &t->result;
    const double more_blocks = (double)(t->plan->all_blocks - played->ended);
    const double times = (double)(t->plan->all_blocks - played->started) / (double)played->started;
    const double dram_ns =
        times > 0 ? memory_whole_ns(t->memory, 1 + times) - t->memory->dram.busy : 0;
    const double ns = played->ns + fmax(more_blocks * steady_block_ns(t), dram_ns);
    const double busier = (1 + times) * played->ns / ns;
    played->next_may_start_at += ns - played->ns;
    played->ns = ns;
    played->dram = (t->memory->dram.busy + dram_ns) / ns;
    played->ports *= busier;
    played->pipe *= busier;
    played->issue *= busier;
    played->dispatch *= busier;
}

timeline_result play_timeline(const schedule *plan, memory_system *memory) {
    const size_t place_count = MIN((uint64_t)plan->sms * plan->sm_blocks, plan->most_blocks);
    const size_t warp_count = place_count * plan->setup->warps;
    g_autofree multiprocessor *sms = g_new0(multiprocessor, plan->sms);
    g_autofree place *places = g_new0(place, place_count);
    g_autofree warp *warps = g_new0(warp, warp_count);
    g_autofree event *heap = g_new0(event, warp_count + 1);
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(double));
    timeline t = {plan, memory->card, memory, plan->setup->warps, heap, .starts = starts, ends};

    memory->sm_blocks = (double)place_count / plan->sms;
    for (size_t i = 0; i < place_count; i++) {
        places[i] = (place){&sms[i % plan->sms], .warps = &warps[i * t.block_warps]};
        places[i].sm->half = i % plan->sms % 2;
        start_block(&t, &places[i], 0);
    }
    run_events(&t, warps, warp_count);
    sum_up(&t, sms);
    if (t.result.end == TIMELINE_ENDED)
        extrapolate(&t);
    for (size_t i = 0; i < place_count; i++)
        if (places[i].source.live)
            recording_free(places[i].source.live);
    return t.result;
}

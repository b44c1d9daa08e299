// One step of one warp. It waits its turn at its scheduler and at the SM's pipe, takes as long as
// it would alone, and hands its traffic to the memory system.
#include "estimate/model/state.h"

#include <math.h>

#define FORGOTTEN_TOGETHER 16 // steps, at the least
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

// ---- Signals ----

static const touch *lines_of(const warp *who, const step *access) {
    return &g_array_index(who->record->lines, touch, access->first_line);
}

static asker asker_of(const warp *who) {
    return (asker){who->block->sm->half, who->live ? NULL : who->block->source.recorded,
                   who->block->index};
}

// A warp that asks the same again, with nothing written since, sleeps until something is.
static bool falls_asleep(timeline *t, warp *who, const step *poll) {
    if (!who->live || poll->kind == STEP_PUBLISH || poll->question != who->question)
        return false;
    const touch *lines = lines_of(who, poll);
    for (uint32_t i = 0; i < poll->line_count; i++)
        if (signal_line_at(t->memory, lines[i].line)->written_at >= who->asked_at)
            return false;
    for (uint32_t i = 0; i < poll->line_count; i++) {
        signal_line *line = signal_line_at(t->memory, lines[i].line);
        line->sleepers = g_slist_prepend(line->sleepers, who);
        line->sleeping++;
    }
    return who->sleeps = true;
}

void wake(timeline *t, warp *who, double time) {
    if (!who->sleeps)
        return;
    who->sleeps = false;
    who->question = 0;
    who->waits[WAIT_SIGNAL] += MAX(time - who->last_loaded_at, 0);
    push_event(t, who, time);
}

static void publish(timeline *t, const warp *who, const step *access, double now) {
    const profile *card = t->card;
    // A handover is this and the poll that succeeds.
    const double noticed = card->handover_ns - card->l2_home_ns;
    for (uint32_t i = 0; i < access->line_count; i++) {
        const touch *written = &lines_of(who, access)[i];
        signal_line *line = signal_line_at(t->memory, written->line);
        line->written_at = now;
        line->stale |= sector_mask(written->words);
        for (GSList *each = line->sleepers; each; each = each->next)
            wake(t, each->data, now + MAX(noticed, 0));
        g_slist_free(g_steal_pointer(&line->sleepers));
        line->sleeping = 0;
    }
    t->published = true;
}

// What a store adds to the fence after it. On an idle GPU the two nearly travel together.
static double store_ns(const timeline *t, double now) {
    return IDLE_STORE_SHARE * t->card->l2_home_ns +
           LOADED_STORE_SHARE * fmin(dram_signal_delay(t->memory, now), t->card->copy_75_ns);
}

static void count_poll(memory_system *memory, warp *who) {
    if (++who->polls <= who->most_polls)
        return;
    who->most_polls++;
    memory->polls++;
    memory->polling_blocks += !who->block->has_polled;
    who->block->has_polled = true;
}

// A live warp that polls is always a step ahead, so its record would grow for as long as it runs.
static void forget_past_steps(warp *who) {
    GArray *steps = who->record->steps;
    if (who->next_step < MAX(steps->len / 2, FORGOTTEN_TOGETHER))
        return;
    uint32_t past_lines = 0;
    for (uint32_t i = 0; i < steps->len; i++) {
        step *each = &g_array_index(steps, step, i);
        if (i < who->next_step)
            past_lines += each->line_count;
        else if (each->line_count > 0)
            each->first_line -= past_lines;
    }
    g_array_remove_range(steps, 0, who->next_step);
    g_array_remove_range(who->record->lines, 0, past_lines);
    who->next_step = 0;
}

// The access takes effect in the simulator now, and the warp's next steps follow from it.
static double run_signal(timeline *t, warp *who, const step *access, double now) {
    if (access->kind == STEP_POLL)
        count_poll(t->memory, who);
    const double latency =
        signal_latency(t->memory, access, lines_of(who, access), asker_of(who), now) +
        signal_congestion(t->memory, &who->block->sm->ports, now);
    t->signals++;
    who->question = access->question;
    who->asked_at = now;
    who->atomic_ns = access->kind == STEP_ATOMIC ? latency : who->atomic_ns;
    who->answer_ns = access->kind == STEP_PUBLISH ? who->answer_ns : latency;
    const bool wrote = who->live && recording_extend(who->block->source.live, who->index).wrote;
    if (access->kind == STEP_PUBLISH)
        who->stored_at = fmax(who->stored_at, now + latency + store_ns(t, now));
    else if (access->kind == STEP_ATOMIC) // a fence needn't wait for the way back
        who->stored_at = MAX(who->stored_at, now + latency - t->card->l2_home_ns / 2);
    if (wrote)
        publish(t, who, access, now);
    if (who->live)
        forget_past_steps(who);
    return latency;
}

// ---- Steps ----

static load_context draw_context(uint64_t block, uint32_t loads) {
    uint64_t bits = (block * 1000003 + loads + 1) * UINT64_C(0x9e3779b97f4a7c15);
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

static delays move_data(timeline *t, warp *who, const step *done, double now) {
    load_context seen =
        done->loads ? draw_context(who->block->index, who->loads) : (load_context){0};
    who->sectors += done->moved.sectors_in;
    t->yet_to_load -= !who->has_loaded;
    who->has_loaded = true;
    if (!done->loads || done->moved.sectors_out > done->moved.sectors_in)
        who->stored_at = fmax(who->stored_at, now + store_ns(t, now));
    seen.block_bytes = who->sectors * t->block_warps * SECTOR_BYTES;
    seen.coming_sectors = who->sectors * (double)t->yet_to_load;
    seen.last_wave = t->all_started;
    delays took = memory_move(t->memory, &who->block->sm->ports, &done->moved, now, seen);
    if (done->moved.beside_flag) // it joins the queue that the atomic was in
        took.latency = fmax(took.latency, who->atomic_ns);
    return took;
}

static delays use_memory(timeline *t, warp *who, const step *done, double now) {
    if (done->kind == STEP_PREFETCH) {
        memory_prefetch(t->memory, &done->moved, now);
        signal_latency(t->memory, done, lines_of(who, done), asker_of(who), now);
    } else if (done->kind >= STEP_POLL) {
        const double lateness = draw_context(~who->block->index, who->loads).lateness;
        memory_send_signal(t->memory, &who->block->sm->ports, &done->moved, now);
        const bool unawaited = done->kind == STEP_ATOMIC && !done->loads;
        const double latency = run_signal(t, who, done, now);
        if (unawaited)
            t->memory->drained_at = MAX(t->memory->drained_at, now + latency - t->card->l2_home_ns);
        const double varying = MIN(latency, MOST_VARYING_LATENCIES * t->card->dram_ns);
        return (delays){unawaited ? fmax(latency - queued_atomics_ns(t->memory, done), 0) : 0,
                        MAX(latency + varying * t->card->scatter * lateness, 0)};
    } else if (done->moved.sectors_out > 0) {
        return move_data(t, who, done, now);
    }
    return (delays){0};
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
    who->next_step++;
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
        end = MAX(sent, who->stored_at) + fence_ns(t, sm, now) + crowded_fence_ns(t, who, now);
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
        who->record->steps->len = who->record->lines->len = who->next_step = 0;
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

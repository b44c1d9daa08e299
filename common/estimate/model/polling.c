// A warp's strong accesses: when they take effect, and who waits for whom.
#include "estimate/model/state.h"

#define SPIN_COST 3           // to the host, in signals: the warp also falls asleep and is woken
#define FORGOTTEN_TOGETHER 16 // steps, at the least

bool falls_asleep(timeline *t, warp *who, const step *poll) {
    if (!who->live || poll->kind == STEP_PUBLISH || poll->question != who->question)
        return false;
    const touch *lines = lines_of(who, poll);
    for (uint32_t i = 0; i < poll->line_count; i++)
        if (signal_line_at(t->memory, lines[i].line)->written_at >= who->asked_at)
            return false;
    for (uint32_t i = 0; i < poll->line_count; i++) {
        signal_line *line = signal_line_at(t->memory, lines[i].line);
        line->sleepers = g_slist_prepend(line->sleepers, who);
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
    }
    t->published = true;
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
    if (who->step_index < MAX(steps->len / 2, FORGOTTEN_TOGETHER))
        return;
    uint32_t past_lines = 0;
    for (uint32_t i = 0; i < steps->len; i++) {
        step *each = &g_array_index(steps, step, i);
        if (i < who->step_index)
            past_lines += each->line_count;
        else if (each->line_count > 0)
            each->first_line -= past_lines;
    }
    g_array_remove_range(steps, 0, who->step_index);
    g_array_remove_range(who->record->lines, 0, past_lines);
    who->step_index = 0;
}

// The warp's record has just been taken to its next signal.
static void count_if_spinning(warp *who, const step *access, signal_line *line) {
    const GArray *steps = who->record->steps;
    const bool spins = access->kind != STEP_PUBLISH && next_step(who) &&
                       g_array_index(steps, step, steps->len - 1).question == access->question;
    if (who->counted_in)
        --*who->counted_in;
    who->counted_in = NULL;
    if (spins) {
        who->counted_in =
            access->kind == STEP_POLL ? &line->spinning_loads : &line->spinning_atomics;
        ++*who->counted_in;
    }
}

// The access takes effect in the simulator now, and the warp's next steps follow from it.
static void take_effect(timeline *t, warp *who, const step *access, double now) {
    signal_line *line = signal_line_at(t->memory, lines_of(who, access)->line);
    if (access->kind != STEP_PUBLISH)
        who->round_ns = signal_round_ns(t->memory, line);
    who->question = access->question;
    who->asked_at = now;
    if (recording_extend(who->block->source.live, who->index).wrote)
        publish(t, who, access, now);
    count_if_spinning(who, access, line);
    t->signal_cost += who->counted_in ? SPIN_COST : 1;
    forget_past_steps(who);
}

double run_signal(timeline *t, warp *who, const step *access, double now) {
    if (access->kind == STEP_POLL)
        count_poll(t->memory, who);
    const double latency =
        signal_latency(t->memory, access, lines_of(who, access), asker_of(who), now) +
        signal_congestion(t->memory, &who->block->sm->ports, now);
    if (who->live)
        take_effect(t, who, access, now);
    if (access->kind != STEP_PUBLISH) {
        who->answer_ns = latency;
        who->flag_ns = access->kind == STEP_ATOMIC ? latency : who->round_ns;
    }
    return latency;
}

// Strong accesses: flags, tickets and status words. Each line serves them one after another, and
// is held up by three things. A sector that was written while L2 lacked it must be merged with what
// DRAM holds. L2 has two halves, so a sector that was just written must come from the half that
// is its home. And polls wait while news of a write is behind the data, most of all from the far
// half.
#include "estimate/model/memory.h"

#include <math.h>

#define ALL_SECTORS 0xf
#define LINE_WORDS 32
#define LINES_WITH_ONE_HOME 32
#define LINE_INDEX_BITS 40
#define AVERAGED_POLLS 256

#define FLOAT_ATOMIC_TURNS 2.5
#define QUEUED_ATOMICS 16.0 // for each SM
// The data's traffic takes turns from the atomics.
#define TURNS_TAKEN_BY_LOAD 0.9
#define MOST_LOAD 0.9

// The rest are fitted to lookbacks.
#define POLL_EXTRA_NS 12.0 // over the lone read that the profile has, for one line
#define FILL_SHARE 0.5     // of DRAM's latency: as a rule a write has asked for it already
// Of `hit_share`, for the slowest of two lines, and more for each doubling.
#define TWO_LINES_HITS 2.5
#define DOUBLING_HITS 0.55
// A rewrite takes these shares of a detour and of what the load adds, times the cube root of an
// SM's polls at once.
#define REWRITE_DETOURS 0.8
#define REWRITE_DELAYS 0.58
#define LONGEST_REWRITES 3.33 // times the root of polls, a crossing and DRAM's latency
#define NEAR_HALF_SHARE 0.35  // of the wait for rewrites

signal_line *signal_line_at(memory_system *memory, uint64_t line) {
    signal_line *found = g_hash_table_lookup(memory->lines, GSIZE_TO_POINTER(line));
    if (!found) {
        // Golden steps within a MiB, since the buffers move by whole ones from call to call.
        const bool lost = (double)(line * 5063 % 8192) / 8192 < memory->signal_miss_rate;
        found = g_new(signal_line, 1);
        *found =
            (signal_line){.written_at = -1, .absent = lost ? ALL_SECTORS : 0, .stale = ALL_SECTORS};
        g_hash_table_insert(memory->lines, GSIZE_TO_POINTER(line), found);
    }
    return found;
}

static double detour_ns(const profile *card) {
    return card->l2_home_ns - card->l2_near_ns;
}

// Under way at once. Early on, or if most blocks find no work, not all the resident ones poll.
static double polls_of_an_sm(const memory_system *memory) {
    const double blocks =
        MIN(memory->sm_blocks, memory->polling_blocks * memory->weight / memory->card->sms);
    return blocks * memory->polls / MAX(memory->polling_blocks, 1);
}

// Past this, later writes join those that wait. It grows more slowly than the polls and the load.
static double longest_backlog(const profile *card, double polls, double loaded) {
    const double crossing = detour_ns(card) + MIN(loaded, card->copy_90_ns);
    return LONGEST_REWRITES * sqrt(polls * crossing * card->dram_ns);
}

// Returns how long the write waits for its turn. News of it crosses to the far half behind the
// data and the polls, so both slow it.
static double note_write(const memory_system *memory, signal_line *line, uint32_t words,
                         double loaded, double now) {
    const profile *card = memory->card;
    const double polls = polls_of_an_sm(memory);
    const bool joins = line->rewrites.free_at - now >= longest_backlog(card, polls, loaded);
    line->patched |= line->absent & sector_mask(words);
    if (line->polled & sector_mask(words) && !joins)
        enqueue(&line->rewrites, now,
                cbrt(polls) * (REWRITE_DETOURS * detour_ns(card) + REWRITE_DELAYS * loaded));
    return line->turns.free_at - now;
}

double signal_backlog(const memory_system *memory, double now) {
    return MAX(memory->rewrite_backlog - (now - memory->polled_at), 0);
}

static double unloaded_turn_ns(const profile *card, const step *atomic) {
    return (atomic->adds_floats ? FLOAT_ATOMIC_TURNS : 1) * card->atomic_ns;
}

// Played blocks move on to other lines `stretch` times too soon, so a queue must be as much
// shorter.
double queued_atomics_ns(const memory_system *memory, const step *atomic) {
    return QUEUED_ATOMICS * memory->card->sms * unloaded_turn_ns(memory->card, atomic) /
           memory->stretch;
}

// A line that keeps changing is served by its home alone, at half the rate of both halves of L2.
double signal_round_ns(const memory_system *memory, const signal_line *line) {
    return memory->weight * (line->spinning_loads * 2 * memory->card->poll_ns +
                             line->spinning_atomics * memory->card->atomic_ns);
}

static double turn_ns(const memory_system *memory, const step *access, const signal_line *line,
                      double now) {
    if (access->kind != STEP_ATOMIC)
        return memory->card->poll_ns * memory->weight;
    const double askers = line->of_sharers ? MIN(memory->weight, memory->sharers) : memory->weight;
    const double spare = 1 - TURNS_TAKEN_BY_LOAD * fmin(dram_load(memory, now), MOST_LOAD);
    return askers * fmax(memory->card->atomic_ns / spare, unloaded_turn_ns(memory->card, access));
}

// A poll of one line mostly stays in the SM's own half, where the load doesn't reach it. Half of
// the lines have their home on the far side, and so one of several nearly always has.
static double travel_ns(const profile *card, const step *access, double detour, double loaded) {
    const double lines = access->line_count, halves = MIN(lines, 2);
    if (access->kind == STEP_ATOMIC)
        return halves * (detour + card->hit_share * loaded);
    const double hits = lines > 1 ? TWO_LINES_HITS + DOUBLING_HITS * log2(lines / 2) : 0;
    return halves * (detour + POLL_EXTRA_NS) + hits * card->hit_share * loaded;
}

static double wait_for_rewrites(memory_system *memory, const signal_line *line, bool is_far,
                                double now) {
    const double backlog = MAX(line->rewrites.free_at - now, 0);
    memory->rewrite_backlog += (backlog - memory->rewrite_backlog) / AVERAGED_POLLS;
    memory->polled_at = now;
    return is_far ? backlog : NEAR_HALF_SHARE * backlog;
}

static double read_latency(memory_system *memory, const step *access, signal_line *line,
                           uint32_t words, bool is_far, double loaded, double now) {
    const profile *card = memory->card;
    const bool updates = access->kind == STEP_ATOMIC;
    const double turn = turn_ns(memory, access, line, now);
    const unsigned sectors = sector_mask(words);
    const double detour = updates || line->stale & sectors ? detour_ns(card) : 0;
    const double fill =
        line->absent & sectors ? FILL_SHARE * (card->dram_ns - card->l2_near_ns + loaded) : 0;
    line->absent &= ~sectors;
    line->stale &= ~sectors;
    line->polled |= updates ? 0 : sectors;
    const bool merges = line->patched & sectors;
    line->patched &= line->absent;
    // Atomics are done at home, so one detour after them serves all the reads that are waiting.
    const bool holds = !updates && (!line->updated || line->turns.free_at - now < detour);
    line->updated |= updates;
    const double wait =
        fmax(enqueue(&line->turns, now, turn + (merges ? fill : 0) + (holds ? detour : 0)),
             updates ? 0 : wait_for_rewrites(memory, line, is_far, now));
    const double latency = card->l2_near_ns + fmax(fill, travel_ns(card, access, detour, loaded));
    return fmax(wait + latency, signal_round_ns(memory, line));
}

// A word that only one recording updates stands for many, with a line for each group of sharers.
static signal_line *updated_line(memory_system *memory, const touch *words, asker from) {
    if (!from.replayed)
        return signal_line_at(memory, words->line);
    void *word = GSIZE_TO_POINTER(words->line * LINE_WORDS + __builtin_ctz(words->words));
    void *sole = NULL;
    if (!g_hash_table_lookup_extended(memory->sole_updaters, word, NULL, &sole))
        sole = (void *)from.replayed;
    g_hash_table_insert(memory->sole_updaters, word, sole == from.replayed ? sole : NULL);
    if (sole != from.replayed)
        return signal_line_at(memory, words->line);
    const uint64_t group = (uint64_t)((double)from.block * memory->weight / memory->sharers);
    signal_line *line = signal_line_at(memory, words->line ^ (group + 1) << LINE_INDEX_BITS);
    line->of_sharers = true;
    return line;
}

double signal_latency(memory_system *memory, const step *access, const touch *lines, asker from,
                      double now) {
    const double loaded = dram_signal_delay(memory, now);
    double latency = 0;
    for (const touch *each = lines; each < lines + access->line_count; each++) {
        signal_line *line = access->kind == STEP_ATOMIC ? updated_line(memory, each, from)
                                                        : signal_line_at(memory, each->line);
        const bool is_far = each->line / LINES_WITH_ONE_HOME % 2 != from.half;
        if (access->kind == STEP_PREFETCH)
            line->absent = 0;
        else if (access->kind == STEP_PUBLISH)
            latency = fmax(latency, note_write(memory, line, each->words, loaded, now));
        else
            latency =
                fmax(latency, read_latency(memory, access, line, each->words, is_far, loaded, now));
    }
    return latency;
}

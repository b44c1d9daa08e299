// Strong accesses: flags, tickets and status words. Each line serves them one after another, and
// is held up by three things. A sector that was written while L2 lacked it must be merged with what
// DRAM holds. L2 has two halves, so each sector that was just written must come from the half that
// is its home. And the other half's copy is of no use while news of a write waits behind the data.
#include "estimate/model/memory.h"

#include <math.h>

#define ALL_SECTORS 0xf
#define LINES_WITH_ONE_HOME 32
#define LINE_INDEX_BITS 40
#define AVERAGED_POLLS 256

#define FLOAT_ATOMIC_TURNS 2.4
#define QUEUED_ATOMICS 16.0 // for each SM
// The data's traffic takes turns from the atomics.
#define TURNS_TAKEN_BY_LOAD 0.9
#define MOST_LOAD 0.9

// Fitted to the lookbacks among the tuning scans.
#define REWRITE_DELAYS 1.35 // what news of a write takes, in the delays that load adds to a read
// In `queue_ns`, times the square root of an SM's blocks, of which only so many count.
#define LONGEST_REWRITES 1.7
#define MOST_POLLING_BLOCKS 8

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

// Returns how long the write waits for its turn. News of it crosses to the far half behind the
// data, so DRAM's load slows it, though not its longest queues. In the end later writes join those
// that wait, and the sooner the fewer blocks there are to poll.
static double note_write(const memory_system *memory, signal_line *line, uint32_t words,
                         double loaded, double now) {
    const profile *card = memory->card;
    const double longest =
        LONGEST_REWRITES * sqrt(MIN(memory->sm_blocks, MOST_POLLING_BLOCKS)) * card->queue_ns;
    line->patched |= line->absent & sector_mask(words);
    if (line->polled & sector_mask(words) && line->rewrites.free_at - now < longest)
        enqueue(&line->rewrites, now, REWRITE_DELAYS * MIN(loaded, card->copy_90_ns));
    return line->turns.free_at - now;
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

static double turn_ns(const memory_system *memory, const step *access, const signal_line *line,
                      double now) {
    if (access->kind != STEP_ATOMIC)
        return memory->card->poll_ns * memory->weight;
    const double askers = line->owner ? MIN(memory->weight, memory->sharers) : memory->weight;
    const double spare = 1 - TURNS_TAKEN_BY_LOAD * fmin(dram_load(memory, now), MOST_LOAD);
    return askers * fmax(memory->card->atomic_ns / spare, unloaded_turn_ns(memory->card, access));
}

static double read_latency(memory_system *memory, const step *access, signal_line *line,
                           uint32_t words, bool is_far, double loaded, double now) {
    const profile *card = memory->card;
    const bool updates = access->kind == STEP_ATOMIC;
    const double turn = turn_ns(memory, access, line, now);
    const unsigned sectors = sector_mask(words);
    const int stale = __builtin_popcount(line->stale & sectors);
    const double detour = updates || stale ? card->l2_home_ns - card->l2_near_ns : 0;
    const double fill = line->absent & sectors ? card->dram_ns - card->l2_near_ns + loaded : 0;
    line->absent &= ~sectors;
    line->stale &= ~sectors;
    line->polled |= updates ? 0 : sectors;
    const bool merges = line->patched & sectors;
    line->patched &= line->absent;
    // Atomics are done at home, so one detour after them serves all the reads that are waiting.
    const bool holds = !updates && (!line->updated || line->turns.free_at - now < detour);
    line->updated |= updates;
    double wait =
        enqueue(&line->turns, now, turn + (merges ? fill : 0) + (holds ? stale * detour : 0));
    if (!updates) {
        const double backlog = MAX(line->rewrites.free_at - now, 0);
        memory->rewrite_backlog += (backlog - memory->rewrite_backlog) / AVERAGED_POLLS;
        memory->polled_at = now;
        wait = is_far ? MAX(wait, backlog) : wait;
    }

    // Half of the lines have their home on the far side, and so one of several nearly always has.
    const double breadth = access->line_count > 1 ? 2 : 1;
    const double latency =
        card->l2_near_ns + MAX(fill, breadth * (detour + card->hit_share * loaded));
    // Those that sleep would really be polling.
    return wait + MAX(latency, line->sleeping * turn);
}

// A line that only one recording updates stands for many: one for each group of sharers.
static signal_line *updated_line(memory_system *memory, uint64_t index, asker from) {
    signal_line *line = signal_line_at(memory, index);
    line->owner = !line->updated || line->owner == from.replayed ? from.replayed : NULL;
    if (!line->owner)
        return line;
    line->updated = true;
    const uint64_t group = (uint64_t)((double)from.block * memory->weight / memory->sharers);
    line = signal_line_at(memory, index ^ (group + 1) << LINE_INDEX_BITS);
    line->owner = from.replayed;
    return line;
}

double signal_latency(memory_system *memory, const step *access, const touch *lines, asker from,
                      double now) {
    const double loaded = dram_signal_delay(memory, now);
    double latency = 0;
    for (const touch *each = lines; each < lines + access->line_count; each++) {
        signal_line *line = access->kind == STEP_ATOMIC ? updated_line(memory, each->line, from)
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

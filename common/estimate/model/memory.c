#include "estimate/model/memory.h"

#include <math.h>

// What a hit takes of the link, against a miss or a store: it may be in the SM's own half already.
#define HIT_CROSSING 0.5
// L2 accepts a sector or a request in this many times a stored sector's time on the link.
#define ACCEPTING_TURNS 1.05
// With no blocks left to even it out, the SMs that L2 serves least take this much longer.
#define LAST_WAVE_STORES 1.15
// Small kernels end later once they store each sector in more pieces than this.
#define MANY_PIECES 4.0
// The rest are fitted to lookbacks. The share of a block's waits for loads that get stuck behind
// the rewrites of a polled line, and for how many backlogs. A larger tile is stuck for longer.
#define STRAGGLERS 0.12
#define STRAGGLER_BACKLOGS 1.25
#define STRAGGLER_BYTES 8192.0 // a tile that is stuck for just that long
#define STRAGGLER_GROWTH 0.7   // a power of the bytes
// The data's queues are uneven, and what waits for a signal waits for the longest.
#define LONGEST_OVER_MEAN_QUEUE 1.7

typedef struct {
    double bytes, arrives_at;
} prefetch;

static void free_line(void *line) {
    g_slist_free(((signal_line *)line)->sleepers);
    g_free(line);
}

memory_system memory_start(l2_cache *l2, miss_rates rates, double weight) {
    memory_system made = {l2->card,
                          l2,
                          rates,
                          weight,
                          .stretch = 1,
                          .dirty_before = l2->dirty_bytes,
                          .sharers = 1,
                          .lines = g_hash_table_new_full(NULL, NULL, NULL, free_line),
                          .sole_updaters = g_hash_table_new(NULL, NULL),
                          .signal_miss_rate = rates.read[BUFFER_WORKSPACE]};
    for (int i = 0; i < BUFFER_COUNT; i++)
        made.prefetches[i] = g_array_new(false, false, sizeof(prefetch));
    return made;
}

void memory_free(memory_system *owned) {
    for (int i = 0; i < BUFFER_COUNT; i++)
        g_array_free(owned->prefetches[i], true);
    g_hash_table_destroy(owned->lines);
    g_hash_table_destroy(owned->sole_updaters);
}

// ---- Prefetches ----

void memory_prefetch(memory_system *memory, const traffic *moved, double now) {
    for (int i = 0; i < BUFFER_COUNT; i++) {
        const double wanted = moved->read[i] * memory->rates.read[i];
        const double bytes = MAX(wanted - memory->unprefetched[i], 0);
        memory->unprefetched[i] -= wanted - bytes;
        if (bytes <= 0)
            continue;
        dram_ask(memory, bytes, 0, now);
        const prefetch started = {bytes, now + dram_latency(memory, now)};
        g_array_append_val(memory->prefetches[i], started);
    }
}

// A buffer's loads are taken to come in the order of its prefetches. Returns the bytes that none
// covers.
static double use_prefetches(memory_system *memory, int buffer, double bytes, double *arrives_at) {
    const GArray *started = memory->prefetches[buffer];
    for (size_t *next = &memory->used_prefetches[buffer]; *next < started->len && bytes > 0;) {
        prefetch *oldest = &g_array_index(started, prefetch, *next);
        const double used = MIN(bytes, oldest->bytes);
        *arrives_at = MAX(*arrives_at, oldest->arrives_at);
        bytes -= used;
        oldest->bytes -= used;
        *next += oldest->bytes <= 0;
    }
    memory->unprefetched[buffer] += bytes;
    return bytes;
}

double memory_whole_ns(const memory_system *memory, double times) {
    double unused = 0;
    for (int i = 0; i < BUFFER_COUNT; i++)
        for (size_t k = memory->used_prefetches[i]; k < memory->prefetches[i]->len; k++)
            unused += g_array_index(memory->prefetches[i], prefetch, k).bytes;
    const double read = (memory->fetched_bytes - unused * memory->weight) * times;
    const double kept = (memory->l2->dirty_bytes - memory->dirty_before) / memory->l2->magnified;
    return dram_work_ns(memory->card, read, MAX(memory->stored_bytes * times - kept, 0));
}

// ---- Requests ----

static double spilled(const memory_system *memory, double now) {
    return memory->card->spill * MAX(dram_backlog(memory, now) - memory->card->queue_ns, 0);
}

// What DRAM has yet to deliver is not in the way on the link.
double signal_congestion(const memory_system *memory, const sm_ports *ports, double now) {
    const double link_free_at = memory->link.free_at - dram_backlog(memory, now);
    const double free_at =
        MAX(MAX(ports->out.free_at, ports->in.free_at),
            MAX(MAX(link_free_at, memory->l2_out.free_at), memory->l2_in.free_at));
    return MAX(LONGEST_OVER_MEAN_QUEUE * (free_at - now), spilled(memory, now));
}

// The SMs take turns, so requests that come while one is under way get their share before it is
// through.
static double shared_backlog(const memory_system *memory, double coming_bytes, double now) {
    const profile *card = memory->card;
    const double backlog = dram_backlog(memory, now);
    const double overtaking_bytes = (backlog + card->dram_ns) * card->l2_read_gbps;
    return backlog + MIN(overtaking_bytes, coming_bytes * memory->weight) / card->dram_read_gbps;
}

double link_ns(const profile *card, double stored_bytes, double new_bytes, double missed_bytes) {
    return (stored_bytes + missed_bytes + HIT_CROSSING * (new_bytes - missed_bytes)) /
           card->l2_write_gbps;
}

// Returns how long until they are through.
static double cross(const memory_system *memory, queue *port, double port_cycles, queue *l2,
                    double l2_ns, double now) {
    enqueue(port, now, port_cycles / memory->card->clock_ghz);
    enqueue(l2, now, l2_ns * memory->weight);
    return MAX(port->free_at, l2->free_at) - now;
}

typedef struct {
    double missed, missed_lines; // bytes from DRAM, and the lines expected to need it
    double absent;               // those bytes with the prefetched ones
    double prefetched_at;
    double new_bytes; // to their block, which would otherwise have brought them to its half of L2
} reads;

static reads go_past_l2(memory_system *memory, const traffic *moved, double now) {
    reads found = {0};
    double written = 0, fetched = 0;
    for (int i = 0; i < BUFFER_COUNT; i++) {
        if (moved->read[i] + moved->written[i] == 0)
            continue;
        const double absent = moved->read[i] * memory->rates.read[i];
        const double bytes = use_prefetches(memory, i, absent, &found.prefetched_at);
        found.absent += absent;
        found.missed += bytes;
        found.new_bytes += moved->read[i];
        const double asked = MAX(moved->read[i], moved->sectors_in * SECTOR_BYTES);
        found.missed_lines += bytes > 0 ? bytes / MIN(asked, LINE_BYTES) : 0;
        written += moved->written[i] * memory->rates.written[i];
        fetched += moved->written[i] * memory->rates.fetched[i];
        memory->moved.read[i] += moved->read[i];
        memory->moved.written[i] += moved->written[i];
    }
    if (found.missed + written > 0)
        dram_ask(memory, found.missed + fetched, written, now);
    return found;
}

// DRAM may fetch more of a line than was asked for, which stays on its side.
static double cross_link(memory_system *memory, const traffic *moved, const reads *found,
                         double now) {
    const double asked = MIN(1, moved->sectors_in * SECTOR_BYTES / MAX(found->new_bytes, 1));
    enqueue(&memory->link, now,
            memory->weight * link_ns(memory->card, moved->stored_sectors * SECTOR_BYTES,
                                     asked * found->new_bytes, asked * found->absent));
    // DRAM can't serve what is still waiting to cross, and so idles while the link is the limit.
    memory->dram.free_at = MAX(memory->dram.free_at, memory->link.free_at - memory->card->dram_ns);
    return memory->link.free_at - now;
}

// How long each queue takes to let the traffic through.
typedef struct {
    double accepted, linked, received;
} passage;

static double sent_ns(passage took) {
    return MAX(took.accepted, took.linked);
}

static passage pass_queues(memory_system *memory, sm_ports *ports, const traffic *moved,
                           const reads *found, double slowness, double now) {
    const profile *card = memory->card;
    const passage took = {
        cross(memory, &ports->out, moved->sectors_out * card->sector_out_cycles, &memory->l2_out,
              moved->sectors_out * SECTOR_BYTES * ACCEPTING_TURNS * slowness / card->l2_write_gbps,
              now),
        cross_link(memory, moved, found, now),
        cross(memory, &ports->in, moved->sectors_in * card->sector_in_cycles, &memory->l2_in,
              moved->sectors_in * SECTOR_BYTES / card->l2_read_gbps, now)};
    memory->drained_at = MAX(memory->drained_at, now + sent_ns(took));
    return took;
}

void memory_send_signal(memory_system *memory, sm_ports *ports, const traffic *moved, double now) {
    pass_queues(memory, ports, moved, &(reads){0}, 1, now);
}

static double load_latency(const memory_system *memory, const traffic *moved, const reads *found,
                           passage took, load_context seen, double now) {
    const profile *card = memory->card;
    const double loaded = dram_block_delay(memory, seen.block_bytes, now);
    const bool misses = found->missed_lines > seen.uniform;
    const double added = misses ? loaded : card->hit_share * loaded;
    // That was measured with the link as busy, and so includes a wait for it.
    const double crossing = MAX(MAX(took.accepted, took.received), took.linked - added);
    const double backlog =
        shared_backlog(memory, seen.coming_sectors * found->missed / moved->sectors_in, now);
    const double hit_ns =
        found->new_bytes >= 1 ? (card->l2_near_ns + card->l2_home_ns) / 2 : card->l2_near_ns;
    double latency = misses ? card->dram_ns + MAX(crossing + added, backlog)
                            : hit_ns + fmax(crossing, spilled(memory, now)) + added;
    latency = MAX(latency, found->prefetched_at - now);
    const double overtaking = seen.last_wave ? 0 : card->queue_ns;
    const double varying = MIN(latency, card->dram_ns + loaded + overtaking);
    if (seen.uniform < STRAGGLERS)
        latency += STRAGGLER_BACKLOGS * pow(seen.block_bytes / STRAGGLER_BYTES, STRAGGLER_GROWTH) *
                   signal_backlog(memory, now);
    return MAX(latency + varying * card->scatter * seen.lateness, 0);
}

// A sector that is stored in many pieces is incomplete for so long that L2 fetches the rest.
static bool stores_piecemeal(const memory_system *memory, const traffic *moved) {
    double unread_bytes = 0;
    for (int i = 0; i < BUFFER_LOST; i++)
        unread_bytes += memory->moved.read[i] == 0 ? moved->written[i] : 0;
    return unread_bytes > 0 && moved->stored_sectors * SECTOR_BYTES > MANY_PIECES * unread_bytes;
}

delays memory_move(memory_system *memory, sm_ports *ports, const traffic *moved, double now,
                   load_context seen) {
    const reads found = go_past_l2(memory, moved, now);
    const bool mostly_stores = moved->sectors_out > moved->sectors_in;
    const passage took = pass_queues(memory, ports, moved, &found,
                                     mostly_stores && seen.last_wave ? LAST_WAVE_STORES : 1, now);
    const double sent = sent_ns(took);
    if (stores_piecemeal(memory, moved))
        memory->drained_at = MAX(memory->drained_at, now + sent + memory->card->dram_ns);
    return (delays){mostly_stores ? fmax(sent, spilled(memory, now)) : 0,
                    moved->sectors_in > 0 ? load_latency(memory, moved, &found, took, seen, now)
                                          : 0};
}

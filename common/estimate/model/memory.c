#include "estimate/model/memory.h"

#include <math.h>

// DRAM's load is averaged over about this many of its latencies.
#define LOAD_WINDOW 4
// Of a whole line on its way to L2, which is what l2_write_gbps was measured on.
#define LINE_TURNS (1.0 + (double)LINE_BYTES / SECTOR_BYTES)
// The share of a block's waits for loads that get stuck behind the rewrites of a polled line, and
// for how long. Fitted to the lookbacks among the tuning scans.
#define STRAGGLERS 0.1
#define STRAGGLER_BACKLOGS 1.5

typedef struct {
    double bytes, arrives_at;
} prefetch;

static void free_line(void *line) {
    g_slist_free(((signal_line *)line)->sleepers);
    g_free(line);
}

memory_system memory_start(l2_cache *l2, miss_rates rates, double weight, double stretch) {
    memory_system made = {l2->card,
                          l2,
                          rates,
                          weight,
                          stretch,
                          .sharers = 1,
                          .lines = g_hash_table_new_full(NULL, NULL, NULL, free_line),
                          .signal_miss_rate = rates.read[BUFFER_WORKSPACE]};
    for (int i = 0; i < BUFFER_COUNT; i++)
        made.prefetches[i] = g_array_new(false, false, sizeof(prefetch));
    return made;
}

void memory_free(memory_system *owned) {
    for (int i = 0; i < BUFFER_COUNT; i++)
        g_array_free(owned->prefetches[i], true);
    g_hash_table_destroy(owned->lines);
}

// ---- DRAM ----

// A write among reads costs what makes a copy come out right, which includes turning the bus round.
static double write_ns(const profile *card, double bytes) {
    return bytes * (2 / card->dram_copy_gbps - 1 / card->dram_read_gbps);
}

static void load_dram(memory_system *memory, double read_bytes, double written_bytes, double now) {
    const profile *card = memory->card;
    read_bytes *= memory->weight;
    const double reads = read_bytes / card->dram_read_gbps;
    const double writes =
        write_ns(card, l2_write_back(memory->l2, read_bytes, written_bytes * memory->weight,
                                     memory->stretch));
    const double kept = exp((memory->recent_at - now) / (LOAD_WINDOW * card->dram_ns));
    memory->recent_reads = memory->recent_reads * kept + reads;
    memory->recent_writes = memory->recent_writes * kept + writes;
    memory->recent_at = now;
    enqueue(&memory->dram, now, reads + writes);
}

static double along_curve(const double *values, double load) {
    static const double loads[] = {0, 0.25, 0.5, 0.75, 0.9, 0.97};
    for (size_t i = 1; i < COUNT_OF(loads); i++)
        if (load < loads[i])
            return values[i - 1] +
                   (values[i] - values[i - 1]) * (load - loads[i - 1]) / (loads[i] - loads[i - 1]);
    return values[COUNT_OF(loads) - 1];
}

static double dram_backlog(const memory_system *memory, double now) {
    return MAX(memory->dram.free_at - now, 0);
}

// The first burst of a launch finds DRAM idle, however much it asks for.
double memory_load(const memory_system *memory, double now) {
    const double window = LOAD_WINDOW * memory->card->dram_ns;
    const double asked = memory->recent_reads + memory->recent_writes;
    return MIN(asked * exp((memory->recent_at - now) / window), now) / window;
}

// DRAM is many queues, so reads wait well before it is full, and most of all behind writes.
double memory_loaded_delay(const memory_system *memory, double now) {
    const profile *c = memory->card;
    const double reading[] = {
        0, c->read_25_ns, c->read_50_ns, c->read_75_ns, c->read_90_ns, c->read_97_ns};
    const double copying[] = {
        0, c->copy_25_ns, c->copy_50_ns, c->copy_75_ns, c->copy_90_ns, c->copy_97_ns};
    const double asked = memory->recent_reads + memory->recent_writes;
    if (asked <= 0)
        return 0;
    const double load = memory_load(memory, now);
    const double like_a_copy = MIN(1, 2 * memory->recent_writes / asked);
    return like_a_copy * along_curve(copying, load) +
           (1 - like_a_copy) * along_curve(reading, load);
}

double memory_miss_latency(const memory_system *memory, double now) {
    return memory->card->dram_ns + MAX(dram_backlog(memory, now), memory_loaded_delay(memory, now));
}

// ---- Prefetches ----

void memory_prefetch(memory_system *memory, const traffic *moved, double now) {
    for (int i = 0; i < BUFFER_COUNT; i++) {
        const double wanted = moved->read[i] * memory->rates.read[i];
        const double bytes = MAX(wanted - memory->unprefetched[i], 0);
        memory->unprefetched[i] -= wanted - bytes;
        if (bytes <= 0)
            continue;
        load_dram(memory, bytes, 0, now);
        const prefetch started = {bytes, now + memory_miss_latency(memory, now)};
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

double memory_used_ns(const memory_system *memory) {
    double unused = 0;
    for (int i = 0; i < BUFFER_COUNT; i++)
        for (size_t k = memory->used_prefetches[i]; k < memory->prefetches[i]->len; k++)
            unused += g_array_index(memory->prefetches[i], prefetch, k).bytes;
    return memory->dram.busy - unused * memory->weight / memory->card->dram_read_gbps;
}

// ---- Requests ----

static double spilled(const memory_system *memory, double now) {
    return memory->card->spill * MAX(dram_backlog(memory, now) - memory->card->queue_ns, 0);
}

double memory_congestion(const memory_system *memory, const sm_ports *ports, double now) {
    const double free_at = MAX(MAX(ports->out.free_at, ports->in.free_at),
                               MAX(memory->l2_out.free_at, memory->l2_in.free_at));
    return MAX(free_at - now, spilled(memory, now));
}

// The SMs take turns, so requests that come while one waits get their share before it is through.
static double shared_backlog(const memory_system *memory, double coming_bytes, double now) {
    const double backlog = dram_backlog(memory, now);
    return backlog + MIN(backlog * memory->card->l2_read_gbps, coming_bytes * memory->weight) /
                         memory->card->dram_read_gbps;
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
    double prefetched_at;
    bool are_new; // to their block, which would otherwise have brought them to its half of L2
} reads;

static reads go_past_l2(memory_system *memory, const traffic *moved, double now) {
    reads found = {0};
    double written = 0, fetched = 0;
    for (int i = 0; i < BUFFER_COUNT; i++) {
        if (moved->read[i] + moved->written[i] == 0)
            continue;
        const double bytes =
            use_prefetches(memory, i, moved->read[i] * memory->rates.read[i], &found.prefetched_at);
        found.missed += bytes;
        found.are_new |= moved->read[i] > 0;
        found.missed_lines += bytes > 0 ? bytes / MIN(moved->read[i], LINE_BYTES) : 0;
        written += moved->written[i] * memory->rates.written[i];
        fetched += moved->written[i] * memory->rates.fetched[i];
        memory->moved.read[i] += moved->read[i];
        memory->moved.written[i] += moved->written[i];
    }
    if (found.missed + written > 0)
        load_dram(memory, found.missed + fetched, written, now);
    return found;
}

delays memory_move(memory_system *memory, sm_ports *ports, const traffic *moved, double now,
                   load_context seen) {
    const profile *card = memory->card;
    const reads found = go_past_l2(memory, moved, now);
    const double turns = moved->sectors_out + moved->stored_lines;
    const double sent =
        cross(memory, &ports->out, moved->sectors_out * card->sector_out_cycles, &memory->l2_out,
              turns * LINE_BYTES / LINE_TURNS / card->l2_write_gbps, now);
    const double received =
        cross(memory, &ports->in, moved->sectors_in * card->sector_in_cycles, &memory->l2_in,
              moved->sectors_in * SECTOR_BYTES / card->l2_read_gbps, now);
    memory->drained_at = MAX(memory->drained_at, now + sent);
    const double held =
        moved->sectors_out > moved->sectors_in ? MAX(sent, spilled(memory, now)) : 0;
    if (moved->sectors_in == 0)
        return (delays){held};

    // A wide block waits for the slowest of many queues, until they are all long.
    double loaded = memory_loaded_delay(memory, now);
    loaded += card->wide_share * seen.breadth * MIN(loaded, card->copy_75_ns);
    const double crossing = MAX(sent, received);
    const double backlog =
        shared_backlog(memory, seen.coming_sectors * found.missed / moved->sectors_in, now);
    const double hit_ns =
        found.are_new ? (card->l2_near_ns + card->l2_home_ns) / 2 : card->l2_near_ns;
    double latency = found.missed_lines > seen.uniform
                         ? card->dram_ns + MAX(crossing + loaded, backlog)
                         : hit_ns + MAX(crossing, spilled(memory, now)) + card->hit_share * loaded;
    latency = MAX(latency, found.prefetched_at - now);
    const double overtaking = seen.overtaken ? card->queue_ns : 0;
    const double varying = MIN(latency, card->dram_ns + loaded + overtaking);
    if (seen.uniform < STRAGGLERS)
        latency += STRAGGLER_BACKLOGS * MAX(memory->rewrite_backlog - (now - memory->polled_at), 0);
    return (delays){held, MAX(latency + varying * card->scatter * seen.lateness, 0)};
}

// ---- Copies and memsets ----

double transfer_ns(l2_cache *l2, const address_range *buffers, uint64_t to, uint64_t from,
                   uint64_t bytes) {
    const profile *card = l2->card;
    const buffer_kind source = buffer_at(buffers, from);
    const double size = (double)bytes;
    footprint used = {0};
    if (from)
        used.uses[source] = dense_use((address_range){from, from + bytes}, false);
    buffer_use *target = &used.uses[buffer_at(buffers, to)];
    widen_range(&target->touched, (address_range){to, to + bytes});
    target->lines += ceil(size / LINE_BYTES);

    const double missed = from ? size * l2_miss_rates(l2, &used).read[source] : 0;
    const double written_back = l2_write_back(l2, missed, size, 1);
    l2_pass(l2, &used);
    if (!from)
        return (bytes <= SHORT_MEMSET_BYTES ? card->memset_ns + size / 1024 * card->memset_kb_ns
                                            : card->long_memset_ns) +
               MAX(size / card->l2_write_gbps,
                   (size - card->l2_dirty_bytes) / card->dram_write_gbps);
    const double requests = size * SECTOR_BYTES / LINE_BYTES;
    const double storing = (size + requests) / card->l2_write_gbps;
    const double fetching = missed / card->dram_read_gbps;
    // Nothing is stored until the first loads are back.
    return card->copy_ns + MAX(MIN(fetching, 2 * card->dram_ns) + storing,
                               (fetching + write_ns(card, written_back)) * card->dram_copy_gbps /
                                   card->memcpy_gbps);
}

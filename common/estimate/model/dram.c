// DRAM's queue, and what its recent load adds to a read.
#include "estimate/model/memory.h"

#include <math.h>

// The load is averaged over about this many of DRAM's latencies.
#define LOAD_WINDOW 4
// Stores that L2 keeps slow signals too, up to this much of the reads' time. Fitted to lookbacks.
#define STORES_PER_READ 0.3
// With more time than this in writes for each in reads, the bus turns round less often. But a
// copy is wholly mixed on any card.
#define MIXED_WRITES 1.5
// The profile's added latencies are for a block that waits for about this much at once.
#define CURVE_BYTES 2048.0
#define LEAST_BLOCK_BYTES 200.0 // a narrower block waits no less

// A write among reads costs what makes a copy come out right, which includes turning the bus round.
static double mixed_write_ns(const profile *card, double bytes) {
    return bytes * (2 / card->dram_copy_gbps - 1 / card->dram_read_gbps);
}

static double write_ns(const profile *card, double bytes, double reads_ns, double writes_ns) {
    const double ratio_in_a_copy = 2 * card->dram_read_gbps / card->dram_copy_gbps - 1;
    const double mixed = fmin(1, MAX(MIXED_WRITES, ratio_in_a_copy) * reads_ns / MAX(writes_ns, 1));
    return mixed * mixed_write_ns(card, bytes) + (1 - mixed) * bytes / card->dram_write_gbps;
}

double dram_work_ns(const profile *card, double read_bytes, double written_bytes) {
    const double reads_ns = read_bytes / card->dram_read_gbps;
    return reads_ns + write_ns(card, written_bytes, reads_ns, mixed_write_ns(card, written_bytes));
}

void dram_ask(memory_system *memory, double read_bytes, double written_bytes, double now) {
    const profile *card = memory->card;
    const double read = read_bytes * memory->weight, stored = written_bytes * memory->weight;
    const double written_back =
        l2_write_back(memory->l2, read * memory->stretch, stored * memory->stretch) /
        memory->stretch;
    const double reads = read / card->dram_read_gbps;
    const double kept = exp((memory->recent_at - now) / (LOAD_WINDOW * card->dram_ns));
    const double writes = write_ns(card, written_back, memory->recent_reads, memory->recent_writes);
    memory->recent_reads = memory->recent_reads * kept + reads;
    memory->recent_writes = memory->recent_writes * kept + writes;
    memory->recent_stores = memory->recent_stores * kept + mixed_write_ns(card, stored);
    memory->recent_at = now;
    memory->all_reads += reads;
    memory->all_writes += writes;
    memory->fetched_bytes += read;
    memory->stored_bytes += stored;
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

double dram_backlog(const memory_system *memory, double now) {
    return MAX(memory->dram.free_at - now, 0);
}

// The first burst of a launch finds DRAM idle, however much it asks for.
static double load_with(const memory_system *memory, double writes, double now) {
    const double window = LOAD_WINDOW * memory->card->dram_ns;
    const double asked = memory->recent_reads + writes;
    return fmin(asked * exp((memory->recent_at - now) / window), now) / window;
}

double dram_load(const memory_system *memory, double now) {
    return load_with(memory, memory->recent_writes, now);
}

// DRAM is many queues, so reads wait well before it is full, and most of all behind writes.
static double delay_with(const memory_system *memory, double writes, double now) {
    const profile *c = memory->card;
    const double reading[] = {
        0, c->read_25_ns, c->read_50_ns, c->read_75_ns, c->read_90_ns, c->read_97_ns};
    const double copying[] = {
        0, c->copy_25_ns, c->copy_50_ns, c->copy_75_ns, c->copy_90_ns, c->copy_97_ns};
    const double asked = memory->recent_reads + writes;
    if (asked <= 0)
        return 0;
    const double load = load_with(memory, writes, now);
    const double like_a_copy = MIN(1, 2 * writes / asked);
    return like_a_copy * along_curve(copying, load) +
           (1 - like_a_copy) * along_curve(reading, load);
}

// Reads push dirty lines out of L2 too. So they meet writes even if blocks store in rare bursts.
static double writes_met(const memory_system *memory) {
    const double writes_per_read = memory->all_writes / MAX(memory->all_reads, 1);
    return MAX(memory->recent_writes, memory->recent_reads * MIN(writes_per_read, MIXED_WRITES));
}

static double loaded_delay(const memory_system *memory, double now) {
    return delay_with(memory, writes_met(memory), now);
}

double dram_signal_delay(const memory_system *memory, double now) {
    const double stores = MIN(memory->recent_stores, STORES_PER_READ * memory->recent_reads);
    return delay_with(memory, MAX(stores, writes_met(memory)), now);
}

double dram_latency(const memory_system *memory, double now) {
    return memory->card->dram_ns + fmax(dram_backlog(memory, now), loaded_delay(memory, now));
}

// A block waits for the slowest of its loads, and so the more the wider it is, until all the queues
// are long. Where that is, between two points of the curve, is fitted to small copies.
double dram_block_delay(const memory_system *memory, double block_bytes, double now) {
    const profile *card = memory->card;
    const double loaded = loaded_delay(memory, now);
    const double doublings = log2(CLAMP(block_bytes, LEAST_BLOCK_BYTES, WIDE_BYTES) / CURVE_BYTES);
    const double widening = pow(1 + card->wide_share, doublings / log2(WIDE_BYTES / CURVE_BYTES));
    return loaded + (widening - 1) * MIN(loaded, (card->copy_50_ns + card->copy_75_ns) / 2);
}

#include "estimate/model/l2.h"

#include <math.h>

#define POINTS 16

// The part of each buffer that was used.
typedef struct {
    address_range ranges[BUFFER_LOST];
} coverage;

typedef struct {
    coverage launch;
    address_range range;
    double density;                 // the share of its lines that were touched
    bool in_runs;                   // of whole lines, and not in strides
    double first_clock, last_clock; // when it passed its first and its last address
} sweep;

l2_cache l2_flushed(const profile *card, double magnified) {
    return (l2_cache){card, magnified, .sweeps = g_array_new(false, false, sizeof(sweep))};
}

void l2_free(l2_cache *owned) {
    g_array_free(owned->sweeps, true);
}

static double extent(address_range range) {
    return (double)(range.end - range.first);
}

buffer_use dense_use(address_range range, bool writes) {
    return (buffer_use){.touched = range,
                        .read = writes ? (address_range){0} : range,
                        .lines = ceil(extent(range) / LINE_BYTES),
                        .read_bytes = writes ? 0 : extent(range),
                        .written_bytes = writes ? extent(range) : 0};
}

static double distinct_bytes(const buffer_use *use) {
    return MIN(use->lines * LINE_BYTES, extent(use->touched));
}

static double total_bytes(const footprint *of) {
    double bytes = 0;
    for (int i = 0; i < BUFFER_LOST; i++)
        bytes += distinct_bytes(&of->uses[i]);
    return bytes;
}

static double survival(const l2_cache *l2, double age) {
    return share_kept_by_l2(l2->card, age * l2->magnified);
}

static coverage coverage_of(const footprint *launch) {
    coverage made;
    for (int i = 0; i < BUFFER_LOST; i++)
        made.ranges[i] = launch->uses[i].touched;
    return made;
}

// Returns the bytes that it then covers.
static double widen_coverage(coverage *all, const coverage *more) {
    double bytes = 0;
    for (int i = 0; i < BUFFER_LOST; i++) {
        widen_range(&all->ranges[i], more->ranges[i]);
        bytes += extent(all->ranges[i]);
    }
    return bytes;
}

// A sparse sweep has touched only some of the lines that a denser one wants. Strides nest, but runs
// meet by chance.
static double chance_held(const l2_cache *l2, const footprint *next, double address, double density,
                          double clock) {
    double held = 0;
    double untouched = 1;
    coverage since = coverage_of(next);
    for (size_t i = l2->sweeps->len; i-- > 0 && untouched > 0;) {
        const sweep *earlier = &g_array_index(l2->sweeps, sweep, i);
        // Traffic ages a line only as far as it is to different lines.
        const double distinct_since = widen_coverage(&since, &earlier->launch);
        const double along = (address - (double)earlier->range.first) / extent(earlier->range);
        if (along < 0 || along > 1)
            continue;
        const double then =
            earlier->first_clock + along * (earlier->last_clock - earlier->first_clock);
        const double share =
            untouched * MIN(1, earlier->density / (earlier->in_runs ? 1 : density));
        held += share * survival(l2, fmin(clock - then, distinct_since));
        untouched -= share;
    }
    return held;
}

// The share of a range that earlier launches have left in L2 when the next one gets there.
static double share_held(const l2_cache *l2, const footprint *next, int buffer,
                         address_range range) {
    const double density = distinct_bytes(&next->uses[buffer]) / extent(next->uses[buffer].touched);
    double held = 0;
    for (int point = 0; point < POINTS; point++) {
        const double along = (point + 0.5) / POINTS;
        const double progress = next->reversed[buffer] ? 1 - along : along;
        held += chance_held(l2, next, (double)range.first + along * extent(range), density,
                            l2->clock + progress * total_bytes(next));
    }
    return held / POINTS;
}

// What the blocks read beyond the range's size, another block has read before: as long ago as one
// block's reads lie apart, or sooner if many blocks read it.
static double read_miss_rate(const l2_cache *l2, const footprint *next, int buffer) {
    const buffer_use *use = &next->uses[buffer];
    const double first_reads = MIN(1, extent(use->read) / use->read_bytes);
    const double gap = MIN(next->block_span[buffer] / extent(use->read), first_reads);
    return first_reads * (1 - share_held(l2, next, buffer, use->read)) +
           (1 - first_reads) * (1 - survival(l2, gap * total_bytes(next)));
}

// For each byte written, should L2 lack its line.
static double fetch_rate(const l2_cache *l2, const buffer_use *use) {
    return CLAMP(use->partial_sectors * l2->card->lone_read_bytes / MAX(use->written_bytes, 1), 0,
                 1);
}

// Of a buffer's lines in L2. A store to such a line costs DRAM nothing more. It is squared, since a
// sweep starts with the oldest lines, which are written back first.
static double share_dirty(const l2_cache *l2, int buffer) {
    double written = 0;
    for (int i = 0; i < BUFFER_LOST; i++)
        written += extent(l2->written[i]) * l2->magnified;
    return l2->written[buffer].end > 0 ? pow(MIN(1, l2->dirty_bytes / written), 2) : 0;
}

miss_rates l2_miss_rates(const l2_cache *l2, const footprint *next) {
    miss_rates rates = {.read[BUFFER_LOST] = 1, .written[BUFFER_LOST] = 1};
    for (int i = 0; i < BUFFER_LOST; i++) {
        const buffer_use *use = &next->uses[i];
        if (use->read.end > 0 && use->read_bytes > 0)
            rates.read[i] = read_miss_rate(l2, next, i);
        if (use->touched.end == 0 || use->written_bytes == 0)
            continue;
        const double first_writes = MIN(1, extent(use->touched) / use->written_bytes);
        const double held = share_held(l2, next, i, use->touched);
        rates.written[i] = first_writes * (1 - held * share_dirty(l2, i));
        rates.fetched[i] = first_writes * fetch_rate(l2, use) * (1 - held);
    }
    return rates;
}

void l2_pass(l2_cache *l2, const footprint *done) {
    const double clocks[2] = {l2->clock, l2->clock + total_bytes(done)};
    for (int i = 0; i < BUFFER_LOST; i++) {
        const buffer_use *use = &done->uses[i];
        const sweep added = {coverage_of(done),
                             use->touched,
                             distinct_bytes(use) / extent(use->touched),
                             use->whole_lines > use->lines / 2,
                             clocks[done->reversed[i]],
                             clocks[!done->reversed[i]]};
        if (use->written_bytes > 0)
            widen_range(&l2->written[i], use->touched);
        if (use->lines > 0)
            g_array_append_val(l2->sweeps, added);
    }
    l2->clock = clocks[1];
}

// L2 keeps all stores until it is half as dirty as it can be. From there on, each line that comes
// in is ever more likely to push out a dirty one, whether it is read or written.
static double dirty_after(const l2_cache *l2, double read_bytes, double written_bytes) {
    const double most = most_dirty_bytes(l2->card), half = most / 2;
    const double exposed = MAX(l2->dirty_bytes - half, 0);
    const double lone_reads = MAX(read_bytes - written_bytes, 0); // a store pays for one beside it
    const double left = l2->dirty_bytes - exposed * (1 - exp(-lone_reads / half));
    const double all = left + written_bytes, from = MAX(left, half);
    return all <= half ? all : most - (most - from) * exp((from - all) / half);
}

// Enough reads with no stores push out even the stores that it has kept.
double l2_write_back(l2_cache *l2, double read_bytes, double written_bytes) {
    const double room = l2->card->l2_loses_bytes;
    const double read = read_bytes * l2->magnified, written = written_bytes * l2->magnified;
    const double dirty = l2->dirty_bytes + written;
    // A store takes back its own room, and that of the read which a copy has beside it.
    l2->only_read_bytes = CLAMP(l2->only_read_bytes + read - 2 * written, 0, room);
    l2->dirty_bytes = fmin(dirty_after(l2, read, written), room - l2->only_read_bytes);
    return (dirty - l2->dirty_bytes) / l2->magnified;
}

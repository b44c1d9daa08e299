// L2 and DRAM under streams of data.
#include "estimate/calibrate/measure.h"

#include "base/text.h"

#include <math.h>

#define SECTOR 32
#define WIDE_WIDTH (WIDE_BYTES / TILE_THREADS)
#define CURVE_POINTS 5

static const double curve_loads[CURVE_POINTS] = {0.25, 0.5, 0.75, 0.9, 0.97};

static job tiles_of(size_t bytes, unsigned width, unsigned resident, bool reads_only) {
    return (job){JOB_TILES, .bytes = bytes / WIDE_BYTES * WIDE_BYTES, .width = width,
                 .resident = resident, .reads_only = reads_only};
}

static size_t twice_l2(const profile *card) {
    return (size_t)2 * card->l2_bytes / WIDE_BYTES * WIDE_BYTES;
}

// From the whole buffer and twice L2, which leaves out the launch and what stays in L2.
static double long_gbps(const stopwatch *watch, const profile *card, job timed) {
    timed.bytes = watch->buffer_bytes;
    const double whole = time_cold(watch, timed);
    timed.bytes = twice_l2(card);
    return (double)(watch->buffer_bytes - timed.bytes) / (whole - time_cold(watch, timed));
}

static double each_thread_ns(const stopwatch *watch, job timed, bool warm) {
    return time_round(watch, timed, warm) / timed.blocks / timed.threads;
}

void measure_bandwidths(const stopwatch *watch, profile *card) {
    card->dram_read_gbps = long_gbps(watch, card, tiles_of(0, WIDE_WIDTH, 0, true));
    card->dram_write_gbps = long_gbps(watch, card, (job){JOB_MEMSET});
    card->dram_copy_gbps = 2 * long_gbps(watch, card, tiles_of(0, WIDE_WIDTH, 0, false));
    card->memcpy_gbps = 2 * long_gbps(watch, card, (job){JOB_COPY});

    const size_t held = (size_t)1 << (int)log2(card->l2_bytes / 4.0);
    job streaming = {JOB_READ, 16 * card->sms, 1024, 32, held, 16, 16};
    card->l2_read_gbps = 16 / each_thread_ns(watch, streaming, true);
    streaming.kind = JOB_WRITE;
    card->l2_write_gbps = 16 / each_thread_ns(watch, streaming, true);

    // A word written alone makes L2 read the rest of its sector.
    const size_t stride = (size_t)9 * SECTOR;
    job sparse = {
        JOB_READ, watch->buffer_bytes / stride / 256 / 16, 256, 8, watch->buffer_bytes, stride, 4};
    card->lone_read_bytes =
        fmax(SECTOR, each_thread_ns(watch, sparse, false) * card->dram_read_gbps);
    sparse.kind = JOB_WRITE;
    card->lone_write_bytes =
        fmax(SECTOR,
             each_thread_ns(watch, sparse, false) * card->dram_copy_gbps - card->lone_read_bytes);
}

// Between points that rise in x. Beyond them, the nearest.
static double interpolate(const double *x, const double *y, size_t count, double at) {
    for (size_t i = 1; i < count; i++)
        if (at < x[i])
            return y[i - 1] + (y[i] - y[i - 1]) * fmax(at - x[i - 1], 0) / (x[i] - x[i - 1]);
    return y[count - 1];
}

void measure_l2_contents(const stopwatch *watch, profile *card) {
    enum { SIZES = 24 };
    double missed[SIZES], bytes[SIZES];
    const job least = tiles_of(card->l2_bytes / 16, WIDE_WIDTH, 0, true);
    const job small = tiles_of(card->l2_bytes / 4, WIDE_WIDTH, 0, true);
    const double small_ns = time_warm(watch, small);
    const double byte_ns =
        (small_ns - time_warm(watch, least)) / (double)(small.bytes - least.bytes);
    for (int i = 0; i < SIZES; i++) {
        const job read =
            tiles_of(small.bytes + (size_t)i * card->l2_bytes / 20, WIDE_WIDTH, 0, true);
        const double hit_ns = small_ns + byte_ns * (double)(read.bytes - small.bytes);
        bytes[i] = (double)read.bytes;
        missed[i] = (time_warm(watch, read) - hit_ns) / (time_cold(watch, read) - hit_ns);
        missed[i] = fmax(missed[i], i > 0 ? missed[i - 1] + 1e-6 : 0);
    }
    const double quarter = interpolate(missed, bytes, SIZES, 0.25);
    const double three_quarters = fmax(interpolate(missed, bytes, SIZES, 0.75), 1.01 * quarter);
    card->l2_keeps_bytes = fmax(1, quarter - (three_quarters - quarter) / 2);
    card->l2_loses_bytes = three_quarters + (three_quarters - quarter) / 2;
}

// ---- Latency under load ----

// By Little's law, from tiles of a few sizes with more and more of them on an SM.
static void measure_curve(const stopwatch *watch, const profile *card, bool reads_only,
                          double *added) {
    enum { MOST_RESIDENT = 8, MOST_POINTS = 1 + 4 * MOST_RESIDENT };
    static const unsigned widths[] = {4, 8, 16};
    const double peak = reads_only ? card->dram_read_gbps : card->dram_copy_gbps / 2;
    double loads[MOST_POINTS] = {0}, delays[MOST_POINTS] = {0}, idle_life = 0;
    size_t count = 1;
    for (const unsigned *width = widths; width < widths + COUNT_OF(widths); width++) {
        // Resident 0 stands for the idle case: one block an SM, that only reads.
        for (unsigned resident = 0; resident <= MOST_RESIDENT; resident++) {
            const job timed = tiles_of(watch->buffer_bytes / 4, *width, resident ? resident : 1,
                                       reads_only || !resident);
            const double ns = time_cold(watch, timed) - card->timing_ns - card->launch_ns;
            const double tile_ns = ns * *width * TILE_THREADS / (double)timed.bytes;
            const double life = tile_ns * card->sms * resident_tiles(&timed);
            // A copy is about a quarter faster until L2 starts to write back.
            const double load =
                ((double)timed.bytes - (reads_only ? 0 : most_dirty_bytes(card) / 4)) / ns / peak;
            idle_life = resident || idle_life ? idle_life : life;
            if (resident && load > loads[count - 1] + 0.01 && tile_ns > 1.25 * card->dispatch_ns) {
                loads[count] = load;
                delays[count] = fmax(life - idle_life, delays[count - 1]);
                count++;
            }
        }
    }
    for (int i = 0; i < CURVE_POINTS; i++)
        added[i] = interpolate(loads, delays, count, curve_loads[i]);
}

typedef struct {
    double load, scatter;
    double tile, hit, hits; // means, in nanoseconds: see `probe`
} probed;

// Copies wide tiles, which idle so that DRAM is at most this busy. 0 lets them all run.
static probed probe_copy(const stopwatch *watch, const profile *card, unsigned resident,
                         double most_load) {
    job timed = tiles_of(MIN(watch->buffer_bytes, (size_t)MOST_PROBES * WIDE_BYTES), WIDE_WIDTH,
                         resident, false);
    timed.probes = true;
    timed.blocks = card->sms * resident_tiles(&timed);
    const double full_ns = 2.0 * WIDE_BYTES * timed.blocks / card->dram_copy_gbps;
    timed.rounds = most_load > 0 ? (unsigned)(card->clock_ghz * full_ns / most_load) : 0;
    probed mean = {2.0 * (double)timed.bytes / time_cold(watch, timed) / card->dram_copy_gbps};

    const size_t count = timed.bytes / WIDE_BYTES, first = count / 4;
    g_autofree probe *probes = g_new(probe, count);
    must(cudaMemcpy(probes, watch->buffers.probes, count * sizeof *probes, cudaMemcpyDeviceToHost));
    const double share = 1 / card->clock_ghz / (double)(count - first);
    double squares = 0;
    for (const probe *each = probes + first; each < probes + count; each++) {
        mean.tile += each->tile * share;
        mean.hit += each->hit * share;
        mean.hits += each->hits * share;
        squares += pow((double)each->tile - each[-1].tile, 2) / 2 / (double)(count - first);
    }
    mean.scatter = sqrt(squares) / card->clock_ghz / mean.tile;
    return mean;
}

static void measure_wide_tiles(const stopwatch *watch, profile *card, const double *copying) {
    const probed idle = probe_copy(watch, card, 4, 0.04);
    const probed half = probe_copy(watch, card, 4, 0.6);
    const probed busy = probe_copy(watch, card, 4, 1.2);
    const double half_delay = fmax(1, interpolate(curve_loads, copying, CURVE_POINTS, half.load));
    const double busy_delay = fmax(1, interpolate(curve_loads, copying, CURVE_POINTS, busy.load));
    card->wide_share = CLAMP((half.tile - idle.tile) / half_delay - 1, 0, 10);
    card->hit_share = CLAMP((busy.hits - idle.hits) / 2 / busy_delay, 0, 2);
    card->scatter = MIN(busy.scatter, 1);

    const probed overfull = probe_copy(watch, card, 8, 0);
    card->spill = CLAMP((overfull.hit - busy.hit) / fmax(overfull.tile - busy.tile, 1), 0.01, 2);
    card->queue_ns = fmax(0, busy.tile - idle.tile - (busy.hit - idle.hit) / card->spill);
}

void measure_loaded_latency(const stopwatch *watch, profile *card) {
    double *const fields[2][CURVE_POINTS] = {
        {&card->copy_25_ns, &card->copy_50_ns, &card->copy_75_ns, &card->copy_90_ns,
         &card->copy_97_ns},
        {&card->read_25_ns, &card->read_50_ns, &card->read_75_ns, &card->read_90_ns,
         &card->read_97_ns}};
    double curves[2][CURVE_POINTS];
    for (int reads_only = 0; reads_only < 2; reads_only++) {
        measure_curve(watch, card, reads_only, curves[reads_only]);
        for (int i = 0; i < CURVE_POINTS; i++)
            *fields[reads_only][i] = curves[reads_only][i];
    }
    measure_wide_tiles(watch, card, curves[false]);
}

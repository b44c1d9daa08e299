// Latencies and rates that need no stream of data.
#include "estimate/calibrate/measure.h"

#include "base/text.h"

#include <math.h>

#define LINE 128
#define ODD_STRIDE (33 * LINE) // so that the lines spread over L2 and DRAM

static double repeat_ns(const stopwatch *watch, job timed, bool warm) {
    timed.rounds = timed.rounds ? timed.rounds : 64;
    return time_round(watch, timed, warm) / REPEATS_PER_ROUND;
}

static double block_cycles(const stopwatch *watch, const profile *card, job_kind kind,
                           unsigned threads) {
    return card->clock_ghz * repeat_ns(watch, (job){kind, 1, threads, 2048}, false);
}

// The largest window that a chase finds in L1.
static double l1_bytes(const stopwatch *watch, const profile *card) {
    enum { STEP = 8192 };
    size_t bytes = STEP;
    while (bytes < FLAG_BYTES / 8 &&
           card->clock_ghz *
                   repeat_ns(watch, (job){JOB_CACHED_LOAD, 1, 1, 512, bytes + STEP, LINE}, true) <
               3 * card->l1_cycles)
        bytes += STEP;
    return fmax((double)bytes, card->sm_shared_bytes);
}

// One SM's time for a warp's access, at this stride between lanes.
static double request_cycles(const stopwatch *watch, const profile *card, job_kind kind,
                             size_t bytes, size_t stride, unsigned width) {
    return card->clock_ghz *
           time_round(watch, (job){kind, 1, 1024, 2048, bytes, stride, width}, true) / 32;
}

void measure_sm(const stopwatch *watch, profile *card) {
    card->clock_ghz = 1 / time_round(watch, (job){JOB_SPIN, 1, 1, 1000000}, false);
    const double short_loop = block_cycles(watch, card, JOB_ADD, 32);
    const double add_cycles = block_cycles(watch, card, JOB_ADD_TWICE, 32) - short_loop;
    card->branch_cycles = fmax(0, REPEATS_PER_ROUND * (short_loop - add_cycles));
    card->integer_cycles = block_cycles(watch, card, JOB_LOGIC, 1024) / 8;
    card->shared_cycles = block_cycles(watch, card, JOB_SHARED, 32);
    card->wavefront_cycles = block_cycles(watch, card, JOB_SHARED, 1024) / 32;
    const double lone_barrier = block_cycles(watch, card, JOB_BARRIER, 32);
    card->barrier_warp_cycles = (block_cycles(watch, card, JOB_BARRIER, 1024) - lone_barrier) / 31;
    card->barrier_cycles = lone_barrier - card->barrier_warp_cycles;
    const job mixed = {JOB_LOADS_AND_BARRIER, card->sms * card->sm_threads / 256, 256};
    card->barrier_pipe_cycles =
        fmax(0, card->clock_ghz * repeat_ns(watch, mixed, false) * 32 / card->sm_threads -
                    LOADS_PER_BARRIER * card->wavefront_cycles);

    // Three instructions make each address from the last load.
    card->l1_cycles =
        card->clock_ghz * repeat_ns(watch, (job){JOB_CACHED_LOAD, 1, 1, 512, 4096, LINE}, true) -
        3 * add_cycles;
    card->l1_bytes = l1_bytes(watch, card);
    card->l1_line_cycles = request_cycles(watch, card, JOB_READ_L1, 16384, LINE + 4, 4) / 32;
    card->sector_in_cycles = request_cycles(watch, card, JOB_READ, 1 << 20, 16, 16) / 16;
    card->sector_out_cycles = request_cycles(watch, card, JOB_WRITE, 1 << 20, 16, 16) / 16;
}

static double each_block_ns(const stopwatch *watch, job timed) {
    const double once = time_cold(watch, timed);
    const unsigned blocks = timed.blocks;
    timed.blocks *= 2;
    return (time_cold(watch, timed) - once) / blocks;
}

static double fence_ns(const stopwatch *watch, size_t window) {
    job atomics = {JOB_FENCED_ATOMIC, 1, 1, 0, window, ODD_STRIDE};
    const double fenced = repeat_ns(watch, atomics, true);
    atomics.skips_fence = true;
    return fenced - repeat_ns(watch, atomics, true);
}

static double fence_crowding_ns(const stopwatch *watch, const profile *card) {
    enum { SM_BLOCKS = 8 };
    const double alone = repeat_ns(watch, (job){JOB_FENCE, card->sms, 32, 8}, true);
    const double crowded = repeat_ns(watch, (job){JOB_FENCE, SM_BLOCKS * card->sms, 32, 8}, true);
    // Each block is in a fence for `fence_ns` of its every round.
    const double others_under_way = (SM_BLOCKS - 1) * card->fence_ns / crowded;
    return fmax(0, crowded - alone) / others_under_way;
}

void measure_signals(const stopwatch *watch, profile *card) {
    const size_t window = (size_t)256 * ODD_STRIDE;
    const unsigned crowd = card->sms * card->sm_blocks / 2;
    card->dram_ns =
        repeat_ns(watch, (job){JOB_CACHED_LOAD, 1, 1, 32, FLAG_BYTES, ODD_STRIDE}, false);
    card->l2_near_ns = repeat_ns(watch, (job){JOB_STRONG_LOAD, 1, 1, 0, window, ODD_STRIDE}, true);
    card->l2_home_ns = fmax(card->l2_near_ns,
                            repeat_ns(watch, (job){JOB_ATOMIC, 1, 1, 0, window, ODD_STRIDE}, true));
    card->poll_ns = repeat_ns(watch, (job){JOB_STRONG_LOAD, crowd, 1}, true) / crowd;
    card->atomic_ns = repeat_ns(watch, (job){JOB_ATOMIC, crowd, 1, 8}, true) / crowd;
    card->handover_ns = each_block_ns(watch, (job){JOB_CHAIN, 512, 1});
    card->fence_ns = fence_ns(watch, window);
    card->fence_crowding_ns = fence_crowding_ns(watch, card);
}

// From one launch, and a straight line through the times of 2 to 13 in a row.
static void measure_rows(const stopwatch *watch, profile *card, job touch) {
    enum { MOST = 12 };
    job row[1 + MOST] = {touch};
    double mean = 0, slope = 0;
    for (int count = 1; count <= MOST; count++) {
        row[count] = touch;
        const double ns = time_jobs(watch, (job){JOB_NONE}, row, 1 + count);
        mean += ns / MOST;
        slope += ns * (count - (MOST + 1) / 2.0) * 12 / (MOST * (MOST * MOST - 1));
    }
    // The model times a launch's own work, which for the first includes a read from DRAM.
    const double hit_ns = (card->l2_near_ns + card->l2_home_ns) / 2;
    const double work_ns =
        touch.blocks * card->dispatch_ns + hit_ns + 3 * card->shared_cycles / card->clock_ghz;
    card->launch_ns = slope - work_ns;
    const double single = time_cold(watch, touch);
    card->timing_ns = fmax(0, single - slope - (card->dram_ns - hit_ns));
    card->second_launch_ns = fmax(0, mean - slope * (MOST + 1) / 2 - single);
}

void measure_launches(const stopwatch *watch, profile *card) {
    const unsigned many = 256 * card->sms;
    card->dispatch_ns = each_block_ns(watch, (job){JOB_EMPTY, many, 64});
    const double small =
        card->sms * each_block_ns(watch, (job){JOB_EMPTY, many, 32, .resident = 1});
    const double large =
        card->sms * each_block_ns(watch, (job){JOB_EMPTY, many, 1024, .resident = 1});
    card->turnover_warp_ns = fmax(0, (large - small) / 31);
    card->turnover_ns = small - card->turnover_warp_ns;

    const job touch = {JOB_TOUCH, card->sms, 256};
    measure_rows(watch, card, touch);

    const size_t sizes[] = {4, SHORT_MEMSET_BYTES, 16 * SHORT_MEMSET_BYTES};
    double added[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        added[i] =
            time_jobs(watch, (job){JOB_NONE}, (job[]){{JOB_MEMSET, .bytes = sizes[i]}, touch}, 2) -
            time_cold(watch, touch);
    card->memset_ns = fmax(1, added[0]);
    card->memset_kb_ns = fmax(0, added[1] - added[0]) * 1024 / SHORT_MEMSET_BYTES;
    card->long_memset_ns = added[2] - card->second_launch_ns;
    card->copy_ns = time_cold(watch, (job){JOB_COPY, .bytes = 65536}) - card->timing_ns;
}

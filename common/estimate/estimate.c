// Runs the scan's host code at the size asked for, with the model as the simulator's driver. A
// launch whose blocks loop for too long to follow is timed at a smaller size, as though L2 were as
// much smaller, and scaled up.
#include "base/memory_limit.h"
#include "estimate/subject.h"

#include <math.h>

#define LEAST_SIZE 8192 // to scale up from
// Of a long launch's time. A smaller share comes from waves that end unevenly at the two sizes.
#define LEAST_GROWING 0.85
#define MOST_HALF_INSTRUCTIONS 5000000 // at the smaller of those sizes
#define MOST_LAUNCHES 100000
// Past either, a launch that is like an earlier one takes that one's time.
#define MOST_TIMED_LAUNCHES 128
#define MOST_INSTRUCTIONS 12000000
// Past this, every other one does, if their times are steady and they leave nothing of use in L2.
#define THRIFTY_INSTRUCTIONS 3000000
#define STEADY_WITHIN 0.02
// What the blocks that run may write to, in this machine's memory: its arrays and this much more.
#define SPARE_WRITTEN_BYTES ((uint64_t)256 << 20)
// What a launch's slowest read adds, as a share of DRAM's latency. From small copies in a row.
#define SLOWEST_READ_SHARE 0.6
// Of `in` and of `out`. It allows for a sample that isn't typical of the grid.
#define LEAST_SHARE_MOVED 0.7

static launch_estimate *launch_at(const GArray *launches, size_t index) {
    return &g_array_index(launches, launch_estimate, index);
}

// ---- The driver ----

static machine_code *code_of(estimator *self, const sim_kernel *kernel) {
    g_autofree char *problem = NULL;
    machine_code *code = self->status != ESTIMATE_MADE
                             ? NULL
                             : code_for(kernel->ptx, kernel->name, self->card->architecture,
                                        self->cache_dir, &problem);
    if (problem)
        fail(self, ESTIMATE_UNJUDGED, "%s", problem);
    return code;
}

static int on_registers(const sim_kernel *kernel, void *context) {
    const machine_code *code = code_of(context, kernel);
    return code ? code->registers : 1;
}

static int on_resident_blocks(const sim_kernel *kernel, void *context) {
    estimator *self = context;
    const machine_code *code = code_of(self, kernel);
    return code ? resident_blocks(self->card, code, kernel->block_threads,
                                  kernel->dynamic_shared_bytes)
                : 1;
}

static uint64_t most_written_bytes(const estimator *self, size_t n) {
    return bytes_of_arrays(self, INPUT_ARRAY, n) + bytes_of_arrays(self, OUTPUT_ARRAY, n) +
           SPARE_WRITTEN_BYTES;
}

static void check_writes(estimator *self) {
    if (sim_lost_writes())
        fail(self, ESTIMATE_UNJUDGED, "its writes are spread over more than %.0f MB",
             (double)most_written_bytes(self, self->n) / 1e6);
}

static bool has_room(estimator *self) {
    check_writes(self);
    if (self->launches->len == MOST_LAUNCHES)
        fail(self, ESTIMATE_UNJUDGED, "it makes over %d launches, which alone take %.1f ms",
             MOST_LAUNCHES, MOST_LAUNCHES * self->card->launch_ns / 1e6);
    return self->status == ESTIMATE_MADE;
}

// The last before `end` with the same code and grid, or NULL.
static const launch_estimate *last_alike(estimator *self, const launch_estimate *end,
                                         const sim_kernel *kernel, bool early) {
    const machine_code *code = code_of(self, kernel);
    for (const launch_estimate *each = end; each != launch_at(self->launches, 0);) {
        each--;
        if (each->code == code && each->blocks == kernel->blocks &&
            each->threads == (int)kernel->block_threads && each->early == early)
            return each;
    }
    return NULL;
}

static bool floods_l2(const estimator *self, const launch_estimate *launch) {
    return launch->all_bytes >= 2 * self->card->l2_bytes;
}

// The earlier launch whose time this one takes, or NULL if it is to be timed.
static const launch_estimate *launch_to_reuse(estimator *self, const sim_kernel *kernel,
                                              bool early) {
    const size_t count = self->launches->len;
    const launch_estimate *last = last_alike(self, launch_at(self->launches, count), kernel, early);
    if (count >= MOST_TIMED_LAUNCHES || self->instructions >= MOST_INSTRUCTIONS)
        return last;
    if (!last || last->instructions == 0 || self->instructions < THRIFTY_INSTRUCTIONS ||
        !floods_l2(self, last))
        return NULL;
    const launch_estimate *before = last_alike(self, last, kernel, early);
    return before && fabs(last->ns - before->ns) <= STEADY_WITHIN * last->ns ? last : NULL;
}

// NULL unless it is an early launch after a kernel.
static const launch_estimate *overlapped_by(const estimator *self, const sim_kernel *kernel) {
    const size_t count = self->launches->len;
    const launch_estimate *last = count > 0 ? launch_at(self->launches, count - 1) : NULL;
    return kernel->early && last && last->code ? last : NULL;
}

static void on_launch(const sim_kernel *kernel, void *context) {
    estimator *self = context;
    if (on_resident_blocks(kernel, self) == 0)
        fail(self, ESTIMATE_WRONG,
             "%s can't be launched: %u threads of %d registers, with their "
             "shared memory, don't fit on an SM",
             kernel->display_name, kernel->block_threads, on_registers(kernel, self));
    if (!has_room(self))
        return;
    const launch_estimate *overlapped = overlapped_by(self, kernel);
    const launch_estimate *alike = launch_to_reuse(self, kernel, overlapped);
    launch_estimate made = alike ? *alike : (launch_estimate){0};
    made.instructions = 0;
    if (alike && floods_l2(self, alike))
        skip_long_launch(self->buffers, &self->l2);
    const timeline_end end =
        alike ? TIMELINE_ENDED
              : time_launch(kernel, code_of(self, kernel), self->buffers, &self->l2,
                            self->instructions_per_element * (double)self->n, overlapped, &made);
    check_writes(self);
    if (end == TIMELINE_STUCK)
        fail(self, ESTIMATE_UNJUDGED,
             "the blocks of %s that fit on this card wait for each other "
             "for ever, or in a way that the model can't follow",
             made.name);
    self->instructions += made.instructions;
    g_array_append_val(self->launches, made);
}

static void on_transfer(uint64_t to, uint64_t from, uint64_t bytes, void *context) {
    estimator *self = context;
    if (!has_room(self))
        return;
    launch_estimate made = {from ? "copy" : "memset",
                            transfer_ns(&self->l2, self->buffers, to, from, bytes)};
    made.all_bytes = (double)bytes * (from ? 2 : 1);
    made.limit = made.all_bytes / self->card->memcpy_gbps > made.ns / 2 ? LIMIT_DRAM : LIMIT_LAUNCH;
    made.read_in = buffer_at(self->buffers, from) == BUFFER_IN ? (double)bytes : 0;
    made.written_out = buffer_at(self->buffers, to) == BUFFER_OUT ? (double)bytes : 0;
    g_array_append_val(self->launches, made);
}

static GArray *drive_scan(estimator *self, size_t n, double magnified) {
    const profile *card = self->card;
    const sim_driver driver = {card->architecture,
                               card->sms,
                               card->l2_bytes,
                               card->sm_threads,
                               card->sm_blocks,
                               card->sm_shared_bytes,
                               card->block_shared_bytes,
                               self,
                               on_registers,
                               on_resident_blocks,
                               on_launch,
                               on_transfer,
                               most_written_bytes(self, n),
                               .refuses_copies = true};
    self->launches = g_array_new(false, false, sizeof(launch_estimate));
    self->n = n;
    self->instructions = 0;
    self->l2 = l2_flushed(card, magnified);
    sim_drive(&driver);
    call_scan(self, n);
    sim_drive(NULL);
    l2_free(&self->l2);
    return g_steal_pointer(&self->launches);
}

// ---- Launches that are too long ----

// The launch of the same kernel, after as many others of it.
static const launch_estimate *counterpart(const GArray *launches, size_t index,
                                          const GArray *among) {
    const machine_code *code = launch_at(launches, index)->code;
    size_t earlier = 0;
    for (size_t i = 0; i < index; i++)
        earlier += launch_at(launches, i)->code == code;
    for (size_t i = 0; i < among->len; i++)
        if (launch_at(among, i)->code == code && earlier-- == 0)
            return launch_at(among, i);
    return NULL;
}

// The launches at n / 2^halvings, as though L2 were as much smaller. `runs` keeps them.
static const GArray *smaller_run(estimator *self, GArray **runs, size_t n, int halvings) {
    if (!runs[halvings])
        runs[halvings] = drive_scan(self, n >> halvings, (double)((size_t)1 << halvings));
    return runs[halvings];
}

// Along the line through its times at two sizes, which leaves out what doesn't grow with n. Nor
// is the luck of the last few blocks multiplied, unless there are few all along.
static void scale_up(launch_estimate *made, const launch_estimate *small,
                     const launch_estimate *half, double factor, double launch_ns) {
    const bool straggles = small->straggling_ns < small->ns / 2;
    const double busy_ns = small->ns - straggles * small->straggling_ns;
    const double work_ns = busy_ns - launch_ns;
    double growing_ns = work_ns;
    if (half && half->ns > 0)
        growing_ns = CLAMP(2 * (busy_ns - (half->ns - straggles * half->straggling_ns)),
                           LEAST_GROWING * work_ns, work_ns);
    const uint64_t blocks = made->blocks;
    *made = *small;
    made->blocks = blocks;
    made->ns += growing_ns * (factor - 1);
    made->read_in *= factor;
    made->written_out *= factor;
    made->all_bytes *= factor;
    made->all_instructions *= factor;
}

static void time_long_launch(estimator *self, GArray **runs, size_t n, size_t index) {
    launch_estimate *made = launch_at(runs[0], index);
    const launch_estimate *small = made;
    int halvings = 0;
    while (small && small->ns == 0 && n >> halvings > LEAST_SIZE && self->status == ESTIMATE_MADE) {
        const double wanted = (double)(n >> halvings) * small->followed;
        do
            halvings++;
        while (n >> halvings > LEAST_SIZE && (double)(n >> halvings) > wanted);
        // Polls can cost far more than was expected, which the smaller of the two sizes shows.
        const launch_estimate *half =
            counterpart(runs[0], index, smaller_run(self, runs, n, halvings + 1));
        halvings += half && (half->ns == 0 || half->instructions > MOST_HALF_INSTRUCTIONS);
        small = counterpart(runs[0], index, smaller_run(self, runs, n, halvings));
    }
    if (small && small->ns > 0)
        scale_up(made, small, counterpart(runs[0], index, smaller_run(self, runs, n, halvings + 1)),
                 (double)n / (double)(n >> halvings), self->card->launch_ns);
    else
        fail(self, ESTIMATE_UNJUDGED,
             "%s runs for too long to follow, and no smaller size has a "
             "shorter launch of it",
             made->name);
}

static GArray *time_launches(estimator *self, size_t n) {
    GArray *runs[sizeof n * 8] = {0};
    smaller_run(self, runs, n, 0);
    for (size_t i = 0; i < runs[0]->len && self->status == ESTIMATE_MADE; i++)
        if (launch_at(runs[0], i)->ns == 0)
            time_long_launch(self, runs, n, i);
    for (size_t i = 1; i < COUNT_OF(runs); i++)
        if (runs[i])
            g_array_unref(runs[i]);
    return runs[0];
}

// ---- The estimate ----

// A short memset is no launch.
static void charge_second_launch(const profile *card, const GArray *launches) {
    for (size_t i = 0, launched = 0; i < launches->len; i++) {
        launch_estimate *each = launch_at(launches, i);
        if ((each->code || each->ns >= card->launch_ns) && ++launched == 2)
            each->ns += card->second_launch_ns;
    }
}

// The slowest of a launch's reads from DRAM is late, as if it met a refresh. The profile's
// `timing_ns` includes that once.
static void charge_slowest_reads(const profile *card, const GArray *launches) {
    for (size_t i = 0, reading = 0; i < launches->len; i++) {
        launch_estimate *each = launch_at(launches, i);
        if (each->reads_dram && ++reading > 1)
            each->ns += SLOWEST_READ_SHARE * card->dram_ns;
    }
}

// Only a modest size is checked in full, so this catches a scan that shirks the large ones.
static void check_traffic(estimator *self, const scan_estimate *made) {
    double read = 0, written = 0;
    for (const launch_estimate *each = made->launches; each < made->launches + made->launch_count;
         each++) {
        read += each->read_in / (double)bytes_of_arrays(self, INPUT_ARRAY, made->n);
        written += each->written_out / (double)bytes_of_arrays(self, OUTPUT_ARRAY, made->n);
    }
    if (MIN(read, written) < LEAST_SHARE_MOVED)
        fail(self, ESTIMATE_UNJUDGED,
             "the blocks that the model ran show only %.0f%% of `%s` being %s",
             100 * MIN(read, written), read < written ? "in" : "out",
             read < written ? "read" : "written");
}

// For the arrays, as much again for a workspace, and the model's own.
static bool fits_memory_limit(estimator *self, size_t n) {
    const uint64_t bytes = 2 * most_written_bytes(self, n);
    g_autofree char *limit = memory_limit_below(bytes);
    if (limit)
        fail(self, ESTIMATE_KIT_FAULT, "skipped, as the model needs %.1f GiB, and here %s",
             (double)bytes / GIB, limit);
    return !limit;
}

scan_estimate estimate_scan(estimator *self, size_t n) {
    scan_estimate made = {.n = n, .bytes_per_element = least_bytes_per_element(self, n)};
    if (!self->for_good && !self->checked)
        check_result(self);
    if (!self->for_good && fits_memory_limit(self, n)) {
        GArray *launches = time_launches(self, n);
        charge_second_launch(self->card, launches);
        charge_slowest_reads(self->card, launches);
        made.launch_count = launches->len;
        made.launches = (launch_estimate *)g_array_free(launches, false);
        check_traffic(self, &made);
    }
    made.status = self->status;
    made.message = g_strdup(self->message);
    made.launch_count = made.message ? 0 : made.launch_count;
    made.microseconds = made.message ? 0 : self->card->timing_ns / 1e3;
    for (size_t i = 0; i < made.launch_count; i++)
        made.microseconds += made.launches[i].ns / 1e3;
    if (!self->for_good) {
        self->status = ESTIMATE_MADE;
        g_free(g_steal_pointer(&self->message));
    }
    return made;
}

void scan_estimate_free(scan_estimate *owned) {
    g_free(owned->message);
    g_free(owned->launches);
    *owned = (scan_estimate){0};
}

limit_kind main_limit(const scan_estimate *made) {
    double times[LIMIT_COUNT] = {0};
    limit_kind longest = 0;
    for (const launch_estimate *each = made->launches; each < made->launches + made->launch_count;
         each++)
        if ((times[each->limit] += each->ns) > times[longest])
            longest = each->limit;
    return longest;
}

double copy_microseconds(const profile *card, size_t n, double bytes_per_element) {
    const uint64_t bytes = (uint64_t)((double)n * bytes_per_element / 2);
    const address_range buffers[BUFFER_OTHER] = {{bytes, 2 * bytes}, {2 * bytes, 3 * bytes}};
    l2_cache l2 = l2_flushed(card, 1);
    const double ns = transfer_ns(&l2, buffers, 2 * bytes, bytes, bytes);
    l2_free(&l2);
    return (card->timing_ns + ns) / 1e3;
}

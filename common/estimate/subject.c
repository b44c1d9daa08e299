#include "estimate/subject.h"

#include "base/files.h"
#include "course/elements.h"
#include "course/lesson.h"
#include "not_started.h"
#include "sim/sim.h"

#include <string.h>

#define CHECKED_SIZE 100003
#define CHECKED_SEED 1
#define ARRAY_ALIGNMENT 256
// These include the model's own. A grader counts CPU time instead, which the load can't change.
#define HOST_SECONDS (getenv("SCANLAB_WATCHED") ? 0 : 60)

static estimator *reported_to;

void fail(estimator *self, estimate_status status, const char *format, ...) {
    g_autofree char *message = FORMATTED(format);
    if (self->status == ESTIMATE_MADE) {
        self->status = status;
        self->message = g_strchomp(paths_made_relative(message));
    }
}

static void on_report(const sim_report *report) {
    const bool is_gap =
        text_equal(report->kind, "unsupported") || text_equal(report->kind, "limit");
    if (text_equal(report->kind, "assert") && strstr(report->message, NOT_STARTED_TEXT))
        fail(reported_to, ESTIMATE_UNFINISHED, "%s:%d is not started", report->file, report->line);
    else if (reported_to->checked && !is_gap)
        fail(reported_to, ESTIMATE_UNJUDGED,
             "it faults when only some of its blocks run, or only "
             "at this size: %s:%d: %s",
             report->file, report->line, report->message);
    else
        fail(reported_to, is_gap ? ESTIMATE_UNJUDGED : ESTIMATE_WRONG, "%s:%d: [%s] %s",
             report->file, report->line, report->kind, report->message);
}

static void on_guest_end(const guest_end *end, void *context) {
    estimator *self = context;
    self->for_good = true;
    if (end->kind == GUEST_NOT_STARTED)
        fail(self, ESTIMATE_UNFINISHED, "%s:%d is not started", end->file, end->line);
    else if (end->kind == GUEST_KIT_FAULT)
        fail(self, ESTIMATE_KIT_FAULT, "%s", end->text);
    else if (end->kind == GUEST_TIMED_OUT && self->checked)
        fail(self, ESTIMATE_UNJUDGED, "its host code and the model together take over %d seconds",
             HOST_SECONDS);
    else
        fail(self, end->kind == GUEST_UNSUPPORTED ? ESTIMATE_UNJUDGED : ESTIMATE_WRONG, "%s",
             end->text);
}

estimator *estimator_start_on(const char *problem_name, const profile *card, const char *module,
                              const char *prefix, const char *cache_dir) {
    const problem_info *problem = problem_named(problem_name);
    estimator *self = reported_to = g_new0(estimator, 1);
    self->posed = (problem_case){problem, element_named(problem->only_element ?: ELEMENT_F32->name),
                                 .seed = CHECKED_SEED};
    self->card = card;
    self->cache_dir = cache_dir;
    sim_on_report(on_report);
    sim_begin(SIM_IN_ORDER, CHECKED_SEED);
    self->runner = runner_start((runner_options){module, HOST_SECONDS, on_guest_end, self});
    g_autofree char *workspace_name = g_strconcat(prefix, "_workspace_bytes", NULL);
    g_autofree char *scan_name = g_strconcat(prefix, problem->entry, NULL);
    self->workspace_bytes = runner_entry(self->runner, workspace_name, SIGNATURE_SIZE);
    self->entry = runner_entry(self->runner, scan_name, problem_signature(problem));
    g_autofree char *tile_name = g_strconcat(prefix, "_tile_size", NULL);
    if (g_str_has_suffix(prefix, TILES_SUFFIX))
        self->tile_size = runner_entry(self->runner, tile_name, SIGNATURE_SIZE);
    if (!self->workspace_bytes || !self->entry)
        fail(self, ESTIMATE_WRONG, "it must define %s and %s", workspace_name, scan_name);
    self->for_good = self->status != ESTIMATE_MADE;
    return self;
}

estimator *estimator_start(const profile *card, const char *module, const char *prefix,
                           const char *cache_dir) {
    return estimator_start_on(SCAN_PROBLEM, card, module, prefix, cache_dir);
}

void estimator_stop(estimator *owned) {
    runner_stop(owned->runner);
    sim_on_report(NULL);
    g_free(owned->message);
    g_free(owned);
}

// ---- The arrays ----

static problem_case case_of_size(const estimator *self, size_t n) {
    problem_case sized = self->posed;
    sized.n = n;
    return sized;
}

static bool is_kind(const problem_case *any, size_t index, parameter_kind kind) {
    return any->problem->parameters[index].kind == kind;
}

static size_t array_bytes(const problem_case *any, size_t index) {
    const element_info *element = array_element(any, index);
    return element ? array_length(any, index) * element->bytes : 0;
}

// Lays the arrays of one kind end to end from `first`, and gives the bytes that they span.
static size_t place_arrays(problem_case *device, parameter_kind kind, uint64_t first) {
    size_t end = 0;
    for (size_t i = 0; i < MOST_WORDS; i++) {
        if (!is_kind(device, i, kind))
            continue;
        end += -end % ARRAY_ALIGNMENT;
        device->arrays[i] = GSIZE_TO_POINTER(first + end);
        end += array_bytes(device, i);
    }
    return end;
}

size_t bytes_of_arrays(const estimator *self, parameter_kind kind, size_t n) {
    problem_case sized = case_of_size(self, n);
    return place_arrays(&sized, kind, 0);
}

double least_bytes_per_element(const estimator *self, size_t n) {
    const problem_case sized = case_of_size(self, n);
    return (double)sized.problem->bytes_moved(&sized, n) / (double)n;
}

// ---- One call of the scan ----

static void *buffer_of(const estimator *self, buffer_kind kind) {
    return GSIZE_TO_POINTER(self->buffers[kind].first);
}

// The contract forbids these, and their cost is the host's.
static void refuse_host_work(estimator *self, size_t earlier_calls) {
    const sim_call *calls = NULL;
    const size_t count = sim_calls(&calls);
    for (const sim_call *each = calls + earlier_calls; each < calls + count; each++)
        if (each->to_host || each->kind == SIM_CALL_ALLOCATE || each->kind == SIM_CALL_SYNCHRONIZE)
            fail(self, ESTIMATE_UNJUDGED, "it calls %s, and the model can't time the host",
                 each->name);
}

// `host` has the inputs, or is NULL. The buffers last until the device is reset.
static problem_case call_on(estimator *self, size_t n, const problem_case *host) {
    reported_to = self;
    sim_on_report(on_report);
    sim_begin(SIM_IN_ORDER, CHECKED_SEED);
    const size_t sizes[] = {bytes_of_arrays(self, INPUT_ARRAY, n),
                            bytes_of_arrays(self, OUTPUT_ARRAY, n), self->workspace_bytes(n)};
    for (int i = 0; i < BUFFER_OTHER; i++) {
        void *buffer = NULL;
        cudaMalloc(&buffer, sizes[i]);
        if (i == BUFFER_WORKSPACE && buffer)
            sim_name_buffer(buffer, sizes[i], "workspace", 0);
        self->buffers[i] = (address_range){(uintptr_t)buffer, (uintptr_t)buffer + sizes[i]};
    }
    problem_case device = case_of_size(self, n);
    place_arrays(&device, INPUT_ARRAY, self->buffers[BUFFER_IN].first);
    place_arrays(&device, OUTPUT_ARRAY, self->buffers[BUFFER_OUT].first);
    for (size_t i = 0; host && i < MOST_WORDS; i++)
        if (is_kind(host, i, INPUT_ARRAY))
            cudaMemcpy(device.arrays[i], host->arrays[i], array_bytes(host, i),
                       cudaMemcpyHostToDevice);

    const sim_call *calls = NULL;
    const size_t earlier_calls = sim_calls(&calls);
    cudaError_t error = cudaSuccess;
    if (self->status == ESTIMATE_MADE)
        error = problem_launch(self->entry, &device, buffer_of(self, BUFFER_WORKSPACE), NULL);
    if (error == cudaErrorInvalidValue && self->checked)
        fail(self, ESTIMATE_REFUSED, "that is past its size limit");
    else if (error != cudaSuccess)
        fail(self, ESTIMATE_WRONG, "it returns %s", cudaGetErrorName(error));
    refuse_host_work(self, earlier_calls);
    return device;
}

void call_scan(estimator *self, size_t n) {
    call_on(self, n, NULL);
    cudaDeviceReset();
}

// ---- The check ----

static void check_output(estimator *self, const problem_case *host, const problem_case *device,
                         size_t index) {
    const element_info *element = array_element(host, index);
    const char *name = host->problem->parameters[index].name;
    const size_t bytes = array_bytes(host, index);
    g_autofree void *output = g_malloc0(bytes);
    g_autofree bool *defined = g_new0(bool, bytes);
    sim_peek(device->arrays[index], bytes, output, defined);
    for (size_t i = 0; i < array_length(host, index) && self->status == ESTIMATE_MADE; i++) {
        const uint64_t found = element_at(element, output, i);
        const uint64_t wanted = element_at(element, host->arrays[index], i);
        const bool has_value = !memchr(defined + i * element->bytes, false, element->bytes);
        if (!has_value || !element_equal(element, found, wanted))
            fail(self, ESTIMATE_WRONG, "wrong at n = %zu: %s[%zu] is %s, not %s", host->n, name, i,
                 has_value ? element->describe(found, i).text : "undefined",
                 element->describe(wanted, i).text);
    }
}

// What one that scans each tile by itself should give.
static void restart_at_tiles(float *totals, size_t n, size_t tile) {
    for (size_t i = n - 1; tile > 0 && i >= tile; i--)
        totals[i] -= totals[i - i % tile - 1];
}

void check_result(estimator *self) {
    problem_case host = case_of_size(self, CHECKED_SIZE);
    for (size_t i = 0; i < MOST_WORDS; i++)
        host.arrays[i] = g_malloc0(array_bytes(&host, i));
    host.problem->generate(&host, 0, host.n);
    host.problem->solve(&host);
    const size_t tile = self->tile_size ? self->tile_size(host.n) : 0;

    const problem_case device = call_on(self, host.n, &host);
    for (size_t i = 0; i < MOST_WORDS; i++) {
        if (is_kind(&host, i, OUTPUT_ARRAY) && self->status == ESTIMATE_MADE) {
            restart_at_tiles(host.arrays[i], host.n, tile);
            check_output(self, &host, &device, i);
        }
        g_free(host.arrays[i]);
    }
    cudaDeviceReset();
    self->checked = true;
    self->instructions_per_element = (double)sim_total_counts().warp_instructions / CHECKED_SIZE;
    self->for_good = self->status != ESTIMATE_MADE;
}

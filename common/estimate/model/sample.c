#include "estimate/model/sample.h"

#include <string.h>

// In instructions of PTX: for the parts' blocks together, and for any one block.
#define PARTS_BUDGET 100000
#define BLOCK_BUDGET 2000000
#define CLEARING_BUDGET 1000000 // for the first blocks of a launch that only clears
// A block that has made this many strong reads is taken to wait for one that hasn't started.
#define MOST_READS 4096
// Strong writes by single threads, each of which is kept to be undone.
#define MOST_CHANGES (1 << 21)

typedef struct {
    uint64_t address;
    uint32_t bytes;
    bool is_atomic;
    uint8_t before[16];
} change;

typedef struct {
    launch_setup *setup;
    sample taken;
    GArray *changes;
    size_t earlier_changes; // before the latest block's
    uint64_t next_block, reads, longest;
    // For each buffer: the block that reached farthest, and the next to leave it alone, or 0.
    uint64_t farthest[BUFFER_OTHER], first_idle[BUFFER_OTHER];
    bool is_last, may_all_wait;
} sampler;

// An atomic whose result nothing uses, as in a histogram, can't be waiting for another block.
static bool may_poll(const machine_code *code, uint32_t ptx_line) {
    return is_in_loop(code, ptx_line) && code->instructions[first_anchor(code, ptx_line)].writes;
}

static void note_signal(const sim_effect *effect, void *context) {
    sampler *self = context;
    if (effect->kind == SIM_EFFECT_LOAD ||
        (effect->returns && may_poll(self->setup->code, effect->ptx_line)))
        self->reads += !self->is_last;
    for (int lane = 0; lane < 32 && effect->kind != SIM_EFFECT_LOAD; lane++) {
        change made = {
            effect->address[lane], effect->bytes, effect->kind == SIM_EFFECT_ATOMIC, {0}};
        const void *bytes = effect->lanes >> lane & 1 && made.address % made.bytes == 0
                                ? sim_bytes_at(made.address)
                                : NULL;
        if (bytes) {
            memcpy(made.before, bytes, made.bytes);
            g_array_append_val(self->changes, made);
        }
    }
}

static void undo_changes(const sampler *self) {
    for (size_t i = self->changes->len; i-- > 0;) {
        const change *made = &g_array_index(self->changes, change, i);
        memcpy(sim_bytes_at(made->address), made->before, made->bytes);
    }
}

static void repeat_atomics(const sampler *self, uint64_t times) {
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (size_t i = self->earlier_changes; i < self->changes->len; i++) {
        const change *made = &g_array_index(self->changes, change, i);
        uint64_t before = 0, value = 0;
        if (!made->is_atomic || !g_hash_table_add(done, GSIZE_TO_POINTER(made->address)))
            continue;
        memcpy(&before, made->before, made->bytes);
        memcpy(&value, sim_bytes_at(made->address), made->bytes);
        value += (value - before) * times;
        memcpy(sim_bytes_at(made->address), &value, made->bytes);
    }
}

static void add_to_footprint(footprint *whole, const recording *block, double weight,
                             double share) {
    for (int i = 0; i < BUFFER_COUNT; i++) {
        buffer_use *sum = &whole->uses[i];
        const buffer_use *use = &block->uses[i];
        if (use->touched.end > 0 && sum->touched.end > 0)
            whole->reversed[i] = use->touched.first < sum->touched.first;
        widen_range(&sum->touched, use->touched);
        widen_range(&sum->read, use->read);
        sum->lines += use->lines * weight;
        sum->read_bytes += use->read_bytes * weight;
        sum->written_bytes += use->written_bytes * weight;
        sum->whole_lines += use->whole_lines * weight;
        sum->partial_sectors += use->partial_sectors * weight;
        whole->block_span[i] += (double)(use->read.end - use->read.first) * share;
    }
}

static void note_reach(sampler *self, const recording *block, uint64_t index) {
    for (int i = 0; i < BUFFER_OTHER; i++) {
        const uint64_t end = block->uses[i].touched.end;
        if (end > self->taken.used.uses[i].touched.end) {
            self->farthest[i] = index;
            self->first_idle[i] = 0;
        } else if (end == 0 && self->first_idle[i] == 0) {
            self->first_idle[i] = index;
        }
    }
}

// False if it can't be followed to its end.
static bool run_to_end(sampler *self, recording *block) {
    const uint64_t limit = self->setup->instructions + BLOCK_BUDGET;
    while (block->live_warps > 0) {
        uint64_t ran = 0;
        for (uint32_t i = 0; i < self->setup->warps; i++)
            ran += block->warps[i].walker ? recording_extend(block, i).instructions : 0;
        if (ran == 0 || self->setup->instructions > limit || self->changes->len > MOST_CHANGES ||
            self->reads > (self->may_all_wait ? 0 : MOST_READS))
            return false;
    }
    return true;
}

static recording *record(sampler *self, uint64_t index, double weight) {
    repeat_atomics(self, index - self->next_block);
    self->earlier_changes = self->changes->len;
    self->next_block = index + 1;
    self->is_last = index > 1 && index == self->taken.blocks - 1;
    self->setup->weight = weight;

    recording *block = recording_start(self->setup, index, UINT32_MAX);
    const uint64_t start = self->setup->instructions;
    const bool ended = run_to_end(self, block);
    const uint64_t length = self->setup->instructions - start;
    self->taken.last_is_long = self->is_last && length > self->longest * 5 / 4;
    self->longest = MAX(self->longest, length);
    self->taken.instructions += (double)length * weight;
    self->taken.weight += weight;
    note_reach(self, block, index);
    if (self->taken.last_is_long)
        add_to_footprint(&self->taken.after, block, 1, 1);
    else
        add_to_footprint(&self->taken.used, block,
                         ended ? weight : (double)(self->taken.blocks - index),
                         weight / (double)self->taken.blocks);
    self->taken.end = self->reads > 0 ? SAMPLE_SIGNALS : (ended ? SAMPLE_TAKEN : SAMPLE_TOO_LONG);
    if (!ended)
        recording_free(g_steal_pointer(&block));
    return block;
}

// The parts divide the blocks between the first and the last.
static uint64_t part_start(const sample *taken, uint64_t part) {
    return 1 + (part * (taken->blocks - 2) + taken->part_count - 1) / taken->part_count;
}

static void record_parts(sampler *self, uint64_t block_instructions) {
    sample *taken = &self->taken;
    taken->part_count = MIN(MOST_PARTS, taken->blocks - 2);
    while (taken->part_count > 1 && taken->part_count * block_instructions > PARTS_BUDGET)
        taken->part_count /= 2;
    // Even a block that reads signals is recorded, if it can be: its other warps are of use.
    for (uint64_t i = 0; i < taken->part_count && (taken->end == SAMPLE_TAKEN || i == 0); i++) {
        const uint64_t size = part_start(taken, i + 1) - part_start(taken, i);
        const uint64_t chosen =
            part_start(taken, i) + (i > 0 ? MIN(size / 2 + i % 2, size - 1) : 0);
        taken->parts[i] = record(self, chosen, (double)size);
    }
}

// A fixed grid's last blocks may have no work, and so don't show where it ends. The skipped blocks
// before them are taken to go on where the sampled ones left off.
static void extend_to_idle_end(sampler *self) {
    for (int i = 0; i < BUFFER_OTHER; i++) {
        buffer_use *use = &self->taken.used.uses[i];
        if (self->first_idle[i] == 0 || self->farthest[i] == 0)
            continue;
        const uint64_t each = (use->touched.end - use->touched.first) / (self->farthest[i] + 1);
        const uint64_t end =
            MIN(use->touched.first + each * self->first_idle[i], self->setup->buffers[i].end);
        if (use->read.end == use->touched.end)
            use->read.end = MAX(use->read.end, end);
        use->touched.end = MAX(use->touched.end, end);
    }
}

static bool only_clears(const sampler *self) {
    const buffer_use *uses = self->taken.used.uses;
    bool reads = false;
    for (int i = 0; i < BUFFER_COUNT; i++)
        reads |= uses[i].read.end > 0;
    for (size_t i = 0; i < self->changes->len; i++)
        reads |= g_array_index(self->changes, change, i).is_atomic;
    return !reads && uses[BUFFER_OUT].lines == 0 && !self->taken.last_is_long;
}

// The next launch's path depends on what these write, as a lookback's does on its empty statuses.
static void run_clearing_blocks(sampler *self) {
    launch_setup *in = self->setup;
    const uint64_t limit = in->instructions + CLEARING_BUDGET;
    in->weight = 0;
    in->on_signal = NULL;
    for (uint64_t i = 0; i < self->taken.blocks && in->instructions < limit; i++) {
        recording *block = recording_start(in, i, UINT32_MAX);
        run_to_end(self, block);
        recording_free(block);
    }
}

sample take_sample(launch_setup *in, uint64_t blocks, uint64_t wave) {
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(change));
    sampler self = {in, {.blocks = blocks}, changes, .may_all_wait = blocks <= wave};
    sample *taken = &self.taken;
    in->on_signal = note_signal;
    in->context = &self;
    taken->first = record(&self, 0, 1);
    if (taken->first && blocks > 2)
        record_parts(&self, in->instructions);
    if (taken->end == SAMPLE_TAKEN && blocks > 1)
        taken->last = record(&self, blocks - 1, 1);
    if (taken->end == SAMPLE_TAKEN)
        extend_to_idle_end(&self);
    if (taken->end == SAMPLE_TAKEN && only_clears(&self))
        run_clearing_blocks(&self);
    if (taken->end == SAMPLE_SIGNALS)
        undo_changes(&self);
    in->on_signal = NULL;
    return self.taken;
}

const recording *stand_in(const sample *taken, uint64_t block) {
    if (block == 0)
        return taken->first;
    if (block == taken->blocks - 1)
        return taken->last;
    return taken->parts[(block - 1) * taken->part_count / (taken->blocks - 2)];
}

void sample_free(sample *owned) {
    recording *ends[] = {owned->first, owned->last};
    for (size_t i = 0; i < COUNT_OF(ends) + MOST_PARTS; i++) {
        recording *each = i < COUNT_OF(ends) ? ends[i] : owned->parts[i - COUNT_OF(ends)];
        if (each)
            recording_free(each);
    }
}

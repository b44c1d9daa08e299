// Launches under a driver: see drive.h. The interpreter is the usual one. It announces effects
// here, and leaves accesses to be made here, without their checks.
#include "sim/arithmetic/form.h"
#include "sim/exec/exec.h"
#include "sim/machine/sparse.h"
#include "sim/support/prefetch.h"

#include <string.h>

static struct {
    launch *launch;
    void (*announce)(const sim_effect *effect, void *context);
    void *context;
    bool wrote;
} driven;

void drive_launch(launch *started) {
    sim_kernel shown = describe_kernel(started->kernel, started->block_count,
                                       started->block_threads, started->dynamic_shared_bytes);
    shown.early = started->early;
    driven.launch = started;
    started->step_limit = UINT64_MAX;
    device_driver->launch(&shown, device_driver->context);
}

sim_kernel describe_kernel(const function *code, uint64_t blocks, uint32_t threads,
                           uint64_t shared_bytes) {
    return (sim_kernel){code->name, code->display_name, code->module->ptx, blocks,
                        threads,    shared_bytes};
}

sim_block *sim_start_block(uint32_t index, uint32_t warps) {
    return block_start(driven.launch, index, warps);
}

void sim_free_block(sim_block *started) {
    FOR_EACH (each, driven.launch->resident)
        if (*each == started)
            *each = driven.launch->resident.items[--driven.launch->resident.count];
    block_free(started);
}

sim_turn sim_run_warp(sim_block *in, uint32_t index,
                      void (*announce)(const sim_effect *effect, void *context), void *context) {
    const uint64_t start = driven.launch->steps;
    driven.announce = announce;
    driven.context = context;
    driven.wrote = false;
    warp *running = &in->warps[index];
    // After a signal the turn may be only a few instructions, which need few of the registers.
    if (running->frames && !running->announced)
        prefetch(running->frames->registers, running->frames->function->row_count * sizeof(row));
    warp_run(running);
    return (sim_turn){driven.launch->steps - start, running->live == 0, driven.wrote};
}

void *sim_bytes_at(uint64_t address) {
    region *in = device_region_near(address);
    const bool is_within = in && !in->freed && address - in->address < in->bytes;
    return is_within ? sparse_write(in, address - in->address) : NULL;
}

int sim_source_line(uint32_t ptx_line, const char **file) {
    FOR_EACH (each, driven.launch->functions) {
        FOR_EACH (at, each->code->code) {
            if (at->ptx_line == ptx_line) {
                *file = at->where.file;
                return at->where.line;
            }
        }
    }
    return 0;
}

// ---- Effects ----

static uint32_t first_value(const step *s, unsigned source) {
    return (uint32_t)step_source(s, source)->lanes[__builtin_ctz(s->lanes)]; // a step has a lane
}

// False for private memory.
static bool describe_access(const step *s, sim_effect *effect, uint64_t *address) {
    const memory_operation *memory = &s->at->memory;
    if (memory->space == SPACE_CONSTANT)
        return false;
    compute_addresses(s, address);
    const uint64_t window = WINDOW_OF(address[first_lane(s->lanes)]);
    effect->address = address;
    effect->bytes = access_bytes(s->at);
    if (s->at->op == OP_PREFETCH && s->at->source_count > 1)
        effect->bytes = first_value(s, 1);
    effect->shared = window == SHARED_WINDOW;
    effect->strong = memory->strong;
    effect->floats = type_is_float(s->at->how.type);
    effect->acquires = memory->acquires && memory->scope == SCOPE_DEVICE;
    effect->releases = memory->releases && memory->scope == SCOPE_DEVICE;
    effect->returns = s->at->destination_count > 0;
    return window != LOCAL_WINDOW;
}

// False if the instruction has none.
static bool describe_effect(const step *s, sim_effect *effect, uint64_t *address) {
    static const sim_effect_kind kinds[OP_UNSUPPORTED + 1] = {
        [OP_LOAD] = SIM_EFFECT_LOAD,     [OP_STORE] = SIM_EFFECT_STORE,
        [OP_ATOMIC] = SIM_EFFECT_ATOMIC, [OP_PREFETCH] = SIM_EFFECT_PREFETCH,
        [OP_FENCE] = SIM_EFFECT_FENCE,   [OP_BARRIER] = SIM_EFFECT_BARRIER,
        [OP_NOTHING] = SIM_EFFECT_SLEEP, [OP_BRANCH] = SIM_EFFECT_REPEAT};
    const instruction *at = s->at;
    *effect = (sim_effect){.kind = kinds[at->op], .ptx_line = at->ptx_line, .lanes = s->lanes};
    switch (at->op) {
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC:
    case OP_PREFETCH:
        return describe_access(s, effect, address);
    case OP_FENCE:
        return at->memory.scope == SCOPE_DEVICE;
    case OP_BARRIER: {
        effect->barrier = first_value(s, 0) % BARRIERS;
        effect->amount = first_value(s, 1);
        effect->returns = !at->only_arrives;
        const barrier *open = s->warp->block->barriers[effect->barrier];
        return !open || !open->arrived[s->warp->index]; // once, should its lanes come apart
    }
    case OP_NOTHING:
        if (at->source_count > 0)
            effect->amount = first_value(s, 0);
        else
            effect->kind = at->only_arrives ? SIM_EFFECT_LET_START : SIM_EFFECT_AWAIT_EARLIER;
        return true;
    case OP_BRANCH:
        return &at->function->code.items[at->target] <= at;
    default:
        return false;
    }
}

bool announce_effect(const step *s) {
    sim_effect effect;
    _Alignas(32) uint64_t address[WARP_LANES];
    if (s->warp->announced == s->at) {
        s->warp->announced = NULL;
        return true;
    }
    if (!describe_effect(s, &effect, address))
        return true;
    driven.announce(&effect, driven.context);
    if (!effect.strong || effect.shared)
        return true;
    s->warp->announced = s->at;
    return false;
}

void announce_copy(const step *s, const uint64_t *address, lane_mask lanes) {
    if (lanes)
        driven.announce(
            &(sim_effect){.kind = s->at->copy.to_global ? SIM_EFFECT_STORE : SIM_EFFECT_LOAD,
                          .ptx_line = s->at->ptx_line,
                          .lanes = lanes,
                          .address = address,
                          .bytes = access_bytes(s->at)},
            driven.context);
}

// ---- Accesses ----

ALWAYS_INLINE uint64_t read_element(const uint8_t *from, unsigned bytes) {
    uint64_t value = 0;
    memcpy(&value, from, bytes);
    return value;
}

ALWAYS_INLINE void load_elements(const access *a, unsigned bytes) {
    const uint64_t sign = type_is_signed(a->at->how.type) ? UINT64_C(1) << (8 * bytes - 1) : 0;
    const unsigned elements = a->at->memory.elements;
    row *to[MAX_DESTINATIONS];
    for (unsigned i = 0; i < elements; i++) {
        to[i] = step_destination(a->step, i);
        to[i]->undefined &= ~a->lanes;
    }
    FOR_LANES (lane, a->lanes) {
        const uint64_t offset = a->offset[lane];
        const uint8_t *from =
            a->region->pages ? sparse_read(a->region, offset) : a->region->data + offset;
        for (unsigned i = 0; i < elements; i++)
            to[i]->lanes[lane] = (read_element(from + (size_t)i * bytes, bytes) ^ sign) - sign;
    }
}

ALWAYS_INLINE void store_elements(const access *a, unsigned bytes) {
    FOR_LANES (lane, a->lanes) {
        const uint64_t offset = a->offset[lane];
        uint8_t *to = a->region->pages ? sparse_write(a->region, offset) : a->region->data + offset;
        for (unsigned i = 0; i < a->at->memory.elements; i++)
            memcpy(to + (size_t)i * bytes, &step_source(a->step, 1 + i)->lanes[lane], bytes);
    }
}

static bool update_wide_elements(const access *a) {
    bool changed = false;
    FOR_LANES (lane, a->lanes) {
        uint8_t *target = sparse_write(a->region, a->offset[lane]);
        const unsigned source = wide_update_source(a, lane, target);
        uint64_t old[2];
        memcpy(old, target, sizeof old);
        for (size_t half = 0; source && half < 2; half++)
            memcpy(target + 8 * half, &step_source(a->step, source + half)->lanes[lane], 8);
        changed |= memcmp(old, target, sizeof old) != 0;
        for (unsigned half = 0; half < a->at->destination_count; half++) {
            step_destination(a->step, half)->lanes[lane] = old[half];
            step_destination(a->step, half)->undefined &= ~lane_bit(lane);
        }
    }
    return changed;
}

static bool update_elements(const access *a) {
    bool changed = false;
    FOR_LANES (lane, a->lanes) {
        uint8_t *target = sparse_write(a->region, a->offset[lane]);
        const uint64_t old = read_element(target, a->bytes);
        const uint64_t updated = combine_values(&a->at->how, a->region->kind == REGION_SHARED, old,
                                                step_source(a->step, 1)->lanes[lane],
                                                step_source(a->step, 2)->lanes[lane]);
        memcpy(target, &updated, a->bytes);
        changed |= read_element(target, a->bytes) != old;
        if (a->at->destination_count > 0) {
            step_destination(a->step, 0)->lanes[lane] = widen(old, a->at->how.type);
            step_destination(a->step, 0)->undefined &= ~lane_bit(lane);
        }
    }
    return changed;
}

void access_unchecked(const access *a) {
    const unsigned bytes = a->at->memory.element_bytes;
    bool changed = a->at->op == OP_STORE;
    // With a constant width, the usual case compiles to plain moves.
    if (a->at->op == OP_ATOMIC)
        changed = a->at->memory.is_wide ? update_wide_elements(a) : update_elements(a);
    else if (a->at->op == OP_LOAD)
        bytes == 4 ? load_elements(a, 4) : load_elements(a, bytes);
    else
        bytes == 4 ? store_elements(a, 4) : store_elements(a, bytes);
    if (a->at->memory.strong && a->region->kind == REGION_SHARED)
        a->warp->yields = true; // it may be polling for another warp
    else
        driven.wrote |= changed && a->at->memory.strong;
}

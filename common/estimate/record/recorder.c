// Runs a block's warps in the simulator, and works out what each of their effects costs.
#include "estimate/record/record.h"

typedef struct {
    recording *block;
    warp_record *warp;
} warp_in_block;

static void add_cost(const warp_in_block *who, const sim_effect *effect, cost_kind kind,
                     double amount) {
    const launch_setup *in = who->block->setup;
    if (effect->ptx_line < in->code->line_count)
        in->costs[effect->ptx_line][kind] += amount * in->weight;
}

static void record_shared(const warp_in_block *who, const sim_effect *access, visit *made) {
    const launch_setup *in = who->block->setup;
    const unsigned bytes = MAX(access->bytes, in->code->instructions[made->position].bytes);
    const uint64_t *address = access->address;
    uint64_t widened[32];
    if (bytes > access->bytes) {
        for (int lane = 0; lane < 32; lane++)
            widened[lane] = address[lane] - address[lane] % bytes;
        address = widened;
    }
    const unsigned wavefronts =
        sim_wavefronts(address, access->lanes, bytes, access->kind == SIM_EFFECT_LOAD);
    made->pipe_cycles = (float)(wavefronts * in->card->wavefront_cycles);
    add_cost(who, access, COST_WAVEFRONTS, wavefronts);
    add_cost(who, access, COST_CONFLICTS, wavefronts - MIN(wavefronts, MAX(bytes / 4, 1)));
}

static void record_global(const warp_in_block *who, const sim_effect *access, visit *made) {
    made->global = true;
    pass_through_l1(who->block, who->warp, access, made);
    made->moved.beside_flag = made->misses && made->address / LINE_BYTES == who->warp->flag_line;
    who->warp->deeds++;
    add_cost(who, access, COST_BYTES, (double)access->bytes * __builtin_popcount(access->lanes));
    add_cost(who, access, COST_SECTORS, made->moved.sectors_in + made->moved.sectors_out);
}

// Unlike a counter, it is data, and so in L2 for whoever reads it later.
static void note_sum(recording *block, uint64_t line) {
    buffer_use *use = &block->uses[buffer_at(block->setup->buffers, line * LINE_BYTES)];
    widen_range(&use->touched, (address_range){line * LINE_BYTES, (line + 1) * LINE_BYTES});
    use->lines++;
}

// Strong accesses and prefetches go straight to L2.
static void record_lines(const warp_in_block *who, const sim_effect *access, visit *made,
                         step_kind kind) {
    const launch_setup *in = who->block->setup;
    if (made)
        made->global = made->misses = true, made->pipe_cycles = (float)in->card->wavefront_cycles;
    step *added = walker_end_step(who->warp->walker, made, kind);
    touch touches[32];
    added->first_line = who->warp->lines->len;
    added->line_count = touches_of(access, touches);
    added->adds_floats = kind == STEP_ATOMIC && access->floats;
    added->question = (uint64_t)who->warp->deeds << 32 | access->ptx_line;
    added->moved.sectors_out += (float)added->line_count;
    for (const touch *each = touches; each < touches + added->line_count; each++) {
        g_array_append_val(who->warp->lines, *each);
        added->question = (added->question * 1000003 + each->line) * 1000003 + each->words;
        if (added->adds_floats)
            note_sum(who->block, each->line);
        if (kind == STEP_PREFETCH)
            added->moved.read[buffer_at(in->buffers, each->line * LINE_BYTES)] +=
                (float)MAX(access->bytes, LINE_BYTES);
        else
            *(kind == STEP_PUBLISH ? &added->moved.sectors_out : &added->moved.sectors_in) +=
                (float)sectors_among(each->words);
    }
    if (kind == STEP_ATOMIC || kind == STEP_POLL)
        who->warp->flag_line = touches[0].line;
    who->warp->signals = true;
    who->warp->last_load = who->warp->last_store = (access_outline){0};
}

// While a block waits for others, they write as much as all had read. So its lines grow older in L2
// by all that it has brought in.
static void age_while_waiting(recording *block) {
    if (block->has_polled)
        return;
    block->has_polled = true;
    for (uint32_t i = 0; i < block->setup->warps; i++)
        block->warps[i].clock.l2 *= 2;
}

static void record_signal(const warp_in_block *who, const sim_effect *access, visit *made) {
    const launch_setup *in = who->block->setup;
    const step_kind kinds[] = {[SIM_EFFECT_LOAD] = STEP_POLL,
                               [SIM_EFFECT_STORE] = STEP_PUBLISH,
                               [SIM_EFFECT_ATOMIC] = STEP_ATOMIC};
    if (in->on_signal)
        in->on_signal(access, in->context);
    if (access->kind == SIM_EFFECT_LOAD)
        age_while_waiting(who->block);
    const bool may_poll = made && in->code->instructions[made->position].writes;
    who->warp->polling_lanes = may_poll ? access->lanes : 0;
    who->warp->polled_at = may_poll ? made->position : 0;
    record_lines(who, access, made, kinds[access->kind]);
    add_cost(who, access, COST_SIGNALS, access->returns);
}

// A loop that polls yields to the lanes that wait at its end, even where they would reconverge.
// Each group then runs what follows by itself, until something needs the whole warp.
static bool has_come_apart(const warp_in_block *who, uint32_t lanes, uint32_t position) {
    const machine_instruction *code = who->block->setup->code->instructions;
    const warp_record *warp = who->warp;
    if (!warp->polling_lanes || !(lanes & ~warp->polling_lanes))
        return false;
    bool spun = false;
    for (uint32_t i = warp->polled_at; i < position; i++) {
        if (code[i].needs_warp)
            return false;
        spun |= code[i].role == ROLE_BRANCH && code[i].target <= warp->polled_at;
    }
    return spun;
}

static void record_fence(const warp_in_block *who, const sim_effect *fence) {
    const visit *made = walker_visit(who->warp->walker, fence);
    add_cost(who, fence, COST_SIGNALS, 1);
    if (!made)
        return;
    const bool twice = has_come_apart(who, fence->lanes, made->position);
    walker_end_step(who->warp->walker, made, STEP_FENCE);
    if (twice)
        walker_end_step(who->warp->walker, NULL, STEP_FENCE);
}

static void record_barrier(const warp_in_block *who, const sim_effect *barrier, const visit *made) {
    step *added =
        walker_end_step(who->warp->walker, made, barrier->returns ? STEP_BARRIER : STEP_ARRIVE);
    added->barrier = barrier->barrier;
    added->barrier_warps = barrier->amount / 32;
    who->block->counts_barriers |= barrier->amount > 0;
    who->warp->barriers++;
    who->warp->in_step = who->warp->fresh_from_barrier = true;
    who->warp->flag_line = who->warp->polling_lanes = 0;
    who->warp->deeds++;
    add_cost(who, barrier, COST_BARRIERS, 1);
}

// A scan may read and write its elements by volatile accesses.
static bool moves_data(const warp_in_block *who, const sim_effect *access) {
    return access->kind != SIM_EFFECT_ATOMIC && access->lanes == UINT32_MAX &&
           access->address[0] != access->address[1] &&
           buffer_at(who->block->setup->buffers, access->address[0]) <= BUFFER_OUT;
}

static void record_effect(const sim_effect *effect, void *context) {
    const warp_in_block *who = context;
    walker *way = who->warp->walker;
    // Acquiring empties L1.
    if (effect->kind == SIM_EFFECT_FENCE || effect->acquires) {
        who->warp->clock.l1 += (float)who->block->setup->l1_bytes / LINE_BYTES;
        who->warp->last_load = who->warp->last_store = (access_outline){0};
    }
    // A release is a fence and then an access, which are two anchors for one line.
    if (effect->kind == SIM_EFFECT_FENCE || effect->releases) {
        record_fence(who, effect);
        if (effect->kind == SIM_EFFECT_FENCE)
            return;
    }
    visit *made = walker_visit(way, effect);
    if (effect->kind == SIM_EFFECT_SLEEP)
        walker_sleep(way, effect->amount);
    else if (effect->kind == SIM_EFFECT_LET_START)
        walker_end_step(way, made, STEP_LET_START);
    else if (effect->kind == SIM_EFFECT_AWAIT_EARLIER)
        walker_end_step(way, made, STEP_AWAIT_EARLIER);
    else if (effect->kind == SIM_EFFECT_PREFETCH)
        record_lines(who, effect, made, STEP_PREFETCH);
    else if (effect->kind == SIM_EFFECT_BARRIER)
        record_barrier(who, effect, made);
    else if (effect->strong && !effect->shared && !moves_data(who, effect))
        record_signal(who, effect, made);
    else if (made && effect->address)
        (effect->shared ? record_shared : record_global)(who, effect, made);
    who->warp->signals |= effect->strong;
}

recording *recording_start(launch_setup *in, uint32_t block, uint32_t warps) {
    static uint64_t serial;
    recording *started = g_new0(recording, 1);
    started->setup = in;
    started->running = sim_start_block(block, warps);
    started->serial = ++serial;
    started->after_gap = block > in->last_block + in->card->sms;
    in->last_block = block;
    for (uint32_t i = 0; i < in->warps; i++) {
        warp_record *each = &started->warps[i];
        if (!(warps >> i & 1))
            continue;
        each->steps = g_array_sized_new(false, false, sizeof(step), 16);
        each->lines = g_array_new(false, false, sizeof(touch));
        each->walker = walker_start(in, each->steps, i);
        started->live_warps++;
    }
    return started;
}

sim_turn recording_extend(recording *of, uint32_t warp) {
    warp_in_block who = {of, &of->warps[warp]};
    const sim_turn turn = sim_run_warp(of->running, warp, record_effect, &who);
    of->setup->instructions += turn.instructions;
    if (turn.ended) {
        walker_finish(g_steal_pointer(&who.warp->walker), true);
        if (--of->live_warps == 0)
            sim_free_block(g_steal_pointer(&of->running));
    }
    return turn;
}

void recording_free(recording *owned) {
    for (warp_record *each = owned->warps; each < owned->warps + MOST_WARPS; each++) {
        if (each->walker)
            walker_finish(each->walker, false);
        if (each->steps) {
            g_array_free(each->steps, true);
            g_array_free(each->lines, true);
        }
    }
    g_free(owned);
}

// There are two ways to time a launch, and both play only its first waves and extrapolate.
//
// Independent blocks are *replayed* from a sample, on a few SMs that each stand for several.
// Blocks that signal each other run *live* on all the SMs, since how far a lookback goes depends on
// how many blocks are at work, and on when each publishes.
#include "estimate/model/launch.h"

#include "estimate/model/sample.h"

#include <math.h>

#define REPLAYED_SMS 12
#define REPLAYED_WAVES 24
#define REPLAYED_STEPS 300000 // fewer SMs and waves are played to stay near this

#define LEAST_WAVES 4
#define MOST_LIVE_WAVES 16
// In instructions of PTX.
#define LIVE_BUDGET 4000000
#define LIVE_LIMIT 13000000    // with what signals cost on top
#define LOOPING_LIMIT 12000000 // expected of blocks that stay for the whole launch
#define CHEAP_LAUNCH 1000000

typedef struct {
    launch_setup *setup;
    l2_cache *l2;
    sample taken;
    uint32_t sm_blocks;
    uint64_t played_blocks;
    uint32_t live_warps;
} timed_launch;

static double bytes_of(const address_range *buffers, buffer_kind kind) {
    return (double)(buffers[kind].end - buffers[kind].first);
}

static miss_rates pass_over(l2_cache *l2, const footprint *used) {
    const miss_rates rates = l2_miss_rates(l2, used);
    l2_pass(l2, used);
    return rates;
}

// ---- Replayed ----

static block_source replayed_source(uint64_t index, void *context) {
    const timed_launch *run = context;
    const uint64_t blocks = run->taken.blocks;
    const bool is_last = index == run->played_blocks - 1;
    return (block_source){
        .recorded =
            stand_in(&run->taken, is_last ? blocks - 1 : index * blocks / run->played_blocks)};
}

static timeline_result replay(timed_launch *run) {
    const profile *card = run->setup->card;
    const double blocks = (double)run->taken.blocks;
    const recording *middle = stand_in(&run->taken, run->taken.blocks / 2);
    double block_steps = 0;
    for (uint32_t i = 0; i < run->setup->warps; i++)
        block_steps += middle->warps[i].steps->len;
    const double used_sms = MIN(blocks, card->sms);
    const double affordable = REPLAYED_STEPS / block_steps;
    const double waves = CLAMP(floor(affordable / run->sm_blocks / 4), LEAST_WAVES, REPLAYED_WAVES);
    const double sm_share = MIN(blocks / used_sms, waves * run->sm_blocks);
    const double sms = MIN(CLAMP(floor(affordable / sm_share), 2, REPLAYED_SMS), used_sms);

    const double share = ceil(blocks * sms / used_sms); // of the grid, for these SMs
    run->played_blocks = (uint64_t)MIN(share, waves * run->sm_blocks * sms);
    const miss_rates rates = pass_over(run->l2, &run->taken.used);
    const miss_rates alone = pass_over(run->l2, &run->taken.after);
    const schedule plan = {run->setup,
                           (uint32_t)sms,
                           run->sm_blocks,
                           .all_blocks = (uint64_t)share,
                           .most_blocks = run->played_blocks,
                           .least_blocks = UINT64_MAX,
                           .enough = UINT64_MAX,
                           .too_many = UINT64_MAX,
                           replayed_source,
                           run,
                           run->taken.last_is_long ? &alone : NULL};
    memory_system memory = memory_start(run->l2, rates, blocks / share);
    const double workspace_lines = bytes_of(run->setup->buffers, BUFFER_WORKSPACE) / LINE_BYTES;
    if (workspace_lines > 0)
        memory.sharers = CLAMP(blocks / workspace_lines, 1, (double)LINE_BYTES / sizeof(int));
    const timeline_result played = play_timeline(&plan, &memory);
    memory_free(&memory);
    return played;
}

// ---- Live ----

static block_source live_source(uint64_t index, void *context) {
    const timed_launch *run = context;
    return (block_source){recording_start(run->setup, index, run->live_warps), run->taken.parts[0]};
}

// Warps that make no signals do the same in each block, so they can be replayed. Then the values
// that they would have shared are missing, but a scan's path doesn't depend on its values. The
// first warp stays, since thread 0 may tell the others which tile is theirs.
static uint32_t choose_live_warps(const timed_launch *run) {
    const recording *second = run->taken.parts[0];
    if (!run->taken.first || !second || second->counts_barriers ||
        run->setup->instructions / 2 * run->taken.blocks < CHEAP_LAUNCH)
        return UINT32_MAX;
    uint32_t warps = 1;
    for (uint32_t i = 0; i < run->setup->warps; i++) {
        if (second->warps[i].barriers == 0 ||
            2 * second->warps[i].barriers < run->taken.first->warps[i].barriers)
            return UINT32_MAX; // the first block may have drawn the work of all
        warps |= (uint32_t)(second->warps[i].signals || run->taken.first->warps[i].signals) << i;
    }
    return warps;
}

// Which addresses later blocks will touch is unknown, so they are taken to sweep all the buffers.
static footprint whole_buffers(const address_range *buffers) {
    footprint used = {0};
    for (int i = 0; i < BUFFER_OTHER; i++)
        if (buffers[i].end > buffers[i].first)
            used.uses[i] = dense_use(buffers[i], false);
    return used;
}

// What a live block costs, if the sample tells: the first ended, and no warp can be replayed. Or 0.
static double live_block_instructions(const timed_launch *run) {
    for (uint32_t i = 0; i < run->setup->warps; i++)
        if (!run->taken.first || !run->taken.first->warps[i].signals)
            return 0;
    return run->taken.instructions / run->taken.weight;
}

// Blocks that were cut short have read their tiles, but may or may not have written them.
static void add_live_traffic(timed_launch *run, const memory_system *memory,
                             const timeline_result *played) {
    const double blocks = (double)run->taken.blocks;
    for (int i = 0; i < BUFFER_COUNT; i++) {
        const double least = memory->moved.written[i] * blocks / (double)played->started;
        const double most = memory->moved.written[i] * blocks / (double)MAX(played->ended, 1);
        const double whole = i < BUFFER_OTHER ? bytes_of(run->setup->buffers, i) : 0;
        run->taken.used.uses[i].read_bytes =
            memory->moved.read[i] * blocks / (double)played->started;
        run->taken.used.uses[i].written_bytes = CLAMP(whole, least, most);
    }
}

// Blocks so long that their first waves can't be followed get fewer SMs. Lookbacks come out too
// short there, but are a small part of such a block's work.
static uint32_t choose_live_sms(const timed_launch *run) {
    const double sms = run->setup->card->sms;
    const double blocks = MIN((double)run->taken.blocks, sms * run->sm_blocks * LEAST_WAVES);
    const double instructions = blocks * live_block_instructions(run);
    return (uint32_t)ceil(sms * MIN(2 * LIVE_BUDGET / instructions, 1));
}

static timeline_result run_live(timed_launch *run) {
    const uint32_t sms = choose_live_sms(run);
    const uint64_t wave = (uint64_t)sms * run->sm_blocks;
    const uint64_t blocks = run->taken.blocks;
    const double share = ceil((double)blocks * sms / run->setup->card->sms); // for these SMs
    const double weight = (double)blocks / share;
    run->live_warps = choose_live_warps(run);
    run->played_blocks = MIN((uint64_t)share, MOST_LIVE_WAVES * wave);
    run->setup->weight = 1;
    run->setup->instructions = 0;
    const schedule plan = {run->setup,
                           sms,
                           run->sm_blocks,
                           .all_blocks = (uint64_t)share,
                           .most_blocks = run->played_blocks,
                           .least_blocks = LEAST_WAVES * wave,
                           .enough = LIVE_BUDGET,
                           .too_many = LIVE_LIMIT,
                           live_source,
                           run};

    run->taken.used = whole_buffers(run->setup->buffers);
    miss_rates rates = pass_over(run->l2, &run->taken.used);
    rates.written[BUFFER_IN] = rates.written[BUFFER_OUT] = rates.written[BUFFER_WORKSPACE] = 1;
    memory_system memory = memory_start(run->l2, rates, weight);
    // A small workspace holds only what the blocks tell each other, which stays in L2.
    if (bytes_of(run->setup->buffers, BUFFER_WORKSPACE) <
        bytes_of(run->setup->buffers, BUFFER_IN) / 2)
        memory.rates.read[BUFFER_WORKSPACE] = memory.rates.written[BUFFER_WORKSPACE] = 0;
    const timeline_result played = play_timeline(&plan, &memory);
    add_live_traffic(run, &memory, &played);
    memory_free(&memory);
    return played;
}

// ---- Either ----

static launch_estimate describe(const sim_kernel *kernel, const machine_code *code,
                                const profile *card) {
    const int resident =
        resident_blocks(card, code, kernel->block_threads, kernel->dynamic_shared_bytes);
    return (launch_estimate){.name = kernel->display_name,
                             .blocks = kernel->blocks,
                             .threads = (int)kernel->block_threads,
                             .registers = code->registers,
                             .shared_bytes = code->shared_bytes + (int)kernel->dynamic_shared_bytes,
                             .resident_blocks = resident,
                             .occupancy = resident * ceil(kernel->block_threads / 32.0) * 32 /
                                          card->sm_threads,
                             .code = code};
}

// Of one pass over the data, with a margin.
static double share_moved(const footprint *cut, const address_range *buffers) {
    double bytes = 0;
    for (int i = 0; i < BUFFER_COUNT; i++)
        bytes += cut->uses[i].read_bytes + cut->uses[i].written_bytes;
    return bytes / bytes_of(buffers, BUFFER_IN) / 4;
}

static launch_setup set_up(const launch_estimate *shape, machine_code *code,
                           const address_range *buffers, const l2_cache *l2) {
    const profile *card = l2->card;
    const uint32_t warps = (shape->threads + 31) / 32;
    const double at_once = MIN((double)shape->blocks, (double)card->sms * shape->resident_blocks);
    const double shared_bytes =
        shape->resident_blocks * (double)(shape->shared_bytes + card->reserved_shared_bytes);
    return (launch_setup){card,
                          code,
                          buffers,
                          warps,
                          .sm_warps = ceil(at_once / card->sms) * warps,
                          .gpu_warps = at_once * warps,
                          .l1_bytes = MAX(card->l1_bytes - shared_bytes, card->l1_bytes / 8),
                          .magnified = l2->magnified,
                          .costs = g_malloc0_n(code->line_count, sizeof(double[COST_COUNT]))};
}

void skip_long_launch(const address_range *buffers, l2_cache *l2) {
    const footprint everything = whole_buffers(buffers);
    l2_pass(l2, &everything);
}

static timeline_result play(timed_launch *run, double expected_instructions,
                            launch_estimate *made) {
    // Blocks that stay for the whole launch can't be cut short by starting fewer.
    const bool stay =
        made->blocks <= (uint64_t)run->setup->card->sms * run->sm_blocks || !run->taken.first;
    made->followed = 0.25;
    if (run->taken.end == SAMPLE_TAKEN)
        return replay(run);
    if (run->taken.end == SAMPLE_SIGNALS &&
        (!stay || expected_instructions <= LOOPING_LIMIT || live_block_instructions(run) > 0))
        return run_live(run);
    made->followed = run->taken.end == SAMPLE_SIGNALS
                         ? LOOPING_LIMIT / expected_instructions
                         : share_moved(&run->taken.used, run->setup->buffers);
    skip_long_launch(run->setup->buffers, run->l2);
    return (timeline_result){TIMELINE_TOO_LONG};
}

// A sample stops at a block that waits, and a live run leaves out the warps that it replays.
static void add_up_work(const timed_launch *run, const timeline_result *played,
                        launch_estimate *made) {
    const double done = (double)(played->started + played->ended) / 2; // a cut block is half done
    const double live =
        run->taken.end == SAMPLE_SIGNALS ? (double)run->setup->instructions / done : 0;
    made->all_instructions =
        (double)made->blocks * MAX(run->taken.instructions / run->taken.weight, live);
    for (int i = 0; i < BUFFER_COUNT; i++)
        made->all_bytes +=
            run->taken.used.uses[i].read_bytes + run->taken.used.uses[i].written_bytes +
            run->taken.after.uses[i].read_bytes + run->taken.after.uses[i].written_bytes;
}

// An early launch is set up while the kernel before it runs, and so costs nothing itself. Its wait
// for that kernel ends once the writes are visible, as after a fence. The two kernels don't compete
// in the model, so it believes only a short overlap.
timeline_end time_launch(const sim_kernel *kernel, machine_code *code, const address_range *buffers,
                         l2_cache *l2, double expected_instructions,
                         const launch_estimate *overlapped, launch_estimate *made) {
    const profile *card = l2->card;
    *made = describe(kernel, code, card);
    launch_setup in = set_up(made, code, buffers, l2);
    const double head_start = overlapped ? MIN(overlapped->tail_ns, card->launch_ns) : 0;
    in.earlier_ends_at = overlapped ? head_start + card->fence_ns : 0;
    made->early = overlapped;
    const uint64_t wave = (uint64_t)card->sms * made->resident_blocks;
    timed_launch run = {&in, l2, take_sample(&in, kernel->blocks, wave), made->resident_blocks};
    timeline_result played = play(&run, expected_instructions, made);
    made->instructions = in.instructions;
    if (played.end == TIMELINE_ENDED) {
        made->ns = overlapped ? MAX(played.ns, in.earlier_ends_at) - head_start
                              : card->launch_ns + played.ns;
        made->reads_dram = played.reads_dram;
        made->tail_ns = played.ns - played.next_may_start_at;
        made->straggling_ns = run.taken.end == SAMPLE_SIGNALS ? played.sparse_ns : 0;
        made->read_in =
            run.taken.used.uses[BUFFER_IN].read_bytes + run.taken.after.uses[BUFFER_IN].read_bytes;
        made->written_out = run.taken.used.uses[BUFFER_OUT].written_bytes +
                            run.taken.after.uses[BUFFER_OUT].written_bytes;
        add_up_work(&run, &played, made);
        find_limit(&in, &played, made);
    }
    sample_free(&run.taken);
    g_free(in.costs);
    return played.end;
}

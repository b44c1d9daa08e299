// The model is deterministic, so its times can be held to recorded ones. These are a cheap few:
// `make estimate-accuracy` takes them all.
#include "../lab/fixture.h"
#include "corpus.h"

#include <math.h>
#include <sys/resource.h>

#define SMALL ((size_t)1 << 16)
#define MEDIUM ((size_t)1 << 22)
#define LARGE ((size_t)1 << 28)

TestSuite(model, .timeout = SUITE_TIMEOUT_SECONDS);

static scan_estimate estimate_on(const recorded_card *recorded, const char *name, size_t n) {
    estimator *model = estimator_for(&recorded->card, name);
    const scan_estimate made = estimate_scan(model, n);
    estimator_stop(model);
    return made;
}

// Returns the estimate, after holding it to the measured time.
static scan_estimate near_measured(const char *card, const char *name, size_t n, double tolerance) {
    const recorded_card recorded = recorded_card_load(card);
    const scan_estimate made = estimate_on(&recorded, name, n);
    const double measured = results_find(&recorded.measured, name, n)->median_us;
    cr_assert_null(made.message, "%s: %s", name, made.message);
    cr_expect_leq(fabs(made.microseconds / measured - 1), tolerance,
                  "%s on the %s at n = %zu: estimated %.1f us, measured %.1f", name, card, n,
                  made.microseconds, measured);
    return made;
}

static void assert_no_time(const char *name, size_t n, estimate_status status, const char *cause) {
    const recorded_card recorded = recorded_card_load("h100");
    const scan_estimate made = estimate_on(&recorded, name, n);
    cr_assert_eq(made.status, status, "%s: %s", name, made.message);
    cr_assert(made.microseconds == 0 && made.launch_count == 0);
    assert_holds(made.message, cause);
}

Test(model, many_launches_go_from_launch_cost_through_l2_to_dram) {
    const scan_estimate small = near_measured("h100", "01-naive", SMALL, 0.1);
    const scan_estimate large = near_measured("h200", "01-naive", LARGE, 0.1);
    near_measured("h100", "01-naive", MEDIUM, 0.1);
    cr_expect_eq(main_limit(&small), LIMIT_LAUNCH);
    cr_expect_eq(main_limit(&large), LIMIT_BYTES_IN_FLIGHT);
    cr_expect_eq(large.launch_count, 28);
}

Test(model, a_costly_launch_is_reused_only_after_two_equal_times_and_never_twice_in_a_row) {
    const scan_estimate made = near_measured("h200", "held-out/copy-back-doubling", LARGE, 0.1);
    const launch_estimate *last = NULL, *before = NULL;
    size_t reused = 0;
    for (const launch_estimate *each = made.launches; each < made.launches + made.launch_count;
         each++) {
        if (!each->code)
            continue;
        if (each->instructions == 0) {
            reused++;
            cr_assert(before && last->instructions > 0);
            cr_expect_leq(fabs(before->ns / last->ns - 1), 0.025);
        }
        before = last;
        last = each;
    }
    cr_expect_geq(reused, 5);
}

Test(model, bank_conflicts_are_timed_and_blamed_on_their_lines) {
    const scan_estimate sweeps = near_measured("h100", "02-shared-memory/sweeps", LARGE, 0.1);
    near_measured("h100", "02-shared-memory/padded", LARGE, 0.1);
    cr_expect_eq(sweeps.launches[0].limit, LIMIT_BANK_CONFLICTS);
    assert_holds(sweeps.launches[0].lines[0].file, "sweep_tile.cuh");
    cr_expect_eq(sweeps.launches[0].occupancy, 1);
}

Test(model, dropping_the_padding_comes_out_slower) {
    for (const char *const *card = (const char *[]){"h100", "h200", NULL}; *card; card++) {
        for (size_t n = SMALL; n <= LARGE; n <<= 6) {
            const scan_estimate padded = near_measured(*card, "04-multilevel", n, 0.15);
            const scan_estimate unpadded = near_measured(*card, "tuning/unpadded-tile", n, 0.15);
            cr_expect_gt(unpadded.microseconds, padded.microseconds, "%s, n = %zu", *card, n);
        }
    }
}

Test(model, the_last_block_does_its_work_though_most_blocks_are_skipped) {
    const scan_estimate made = near_measured("h100", "05-last-block-done/one-launch", MEDIUM, 0.15);
    cr_expect_eq(main_limit(&made), LIMIT_FEW_BLOCKS);
    assert_no_time("05-last-block-done/one-launch", LARGE, ESTIMATE_REFUSED, "size limit");
}

Test(model, a_chain_is_slow_and_a_lookback_fast) {
    const scan_estimate chained = near_measured("h100", "tuning/chained", LARGE, 0.15);
    const scan_estimate lookback = near_measured("h100", "06-decoupled-lookback", LARGE, 0.1);
    cr_expect_eq(main_limit(&chained), LIMIT_WAITING);
    cr_expect_eq(main_limit(&lookback), LIMIT_DRAM);
}

Test(model, status_words_that_share_lines_lose_to_a_second_pass) {
    const scan_estimate crowded =
        near_measured("h200", "tuning/crowded-vector-lookback", LARGE, 0.2);
    const scan_estimate two_passes = near_measured("h200", "05-last-block-done", LARGE, 0.1);
    cr_expect_gt(crowded.microseconds, two_passes.microseconds);
}

// If only the sampled blocks cleared theirs, the other tiles would seem to have published.
Test(model, statuses_that_a_kernel_clears_start_empty) {
    near_measured("h100", "tuning/sleeping-lookback", 1 << 25, 0.12);
}

Test(model, fences_of_one_sm_delay_each_other) {
    near_measured("h100", "tuning/atomic-flag-lookback", MEDIUM, 0.16);
}

Test(model, a_fence_meets_a_crowded_line_only_while_data_moves) {
    near_measured("h200", "tuning/byte-flag-lookback", MEDIUM / 2, 0.1);
    near_measured("h200", "tuning/byte-flag-lookback", 1 << 26, 0.1);
}

Test(model, lanes_that_a_spin_has_parted_each_run_the_fence_after_it) {
    near_measured("h100", "tuning/bitmap-lookback", 1 << 26, 0.1);
    near_measured("reshaped/h100", "reshaped/64/tuning/bitmap-lookback", 4 * MEDIUM, 0.15);
}

Test(model, what_atomics_have_added_up_is_in_l2_for_the_last_block) {
    near_measured("reshaped/h100", "reshaped/64/tuning/atomic-totals", 4 * MEDIUM, 0.1);
}

Test(model, warps_that_need_no_barrier_wait_only_for_their_own_tiles) {
    near_measured("reshaped/h100", "reshaped/512/tuning/warp-tile-lookback", LARGE, 0.15);
}

Test(model, narrow_stores_merge_more_often_in_a_small_block) {
    near_measured("reshaped/h100", "reshaped/64/tuning/blocked-passes", 4 * MEDIUM, 0.1);
    near_measured("reshaped/h100", "reshaped/64/tuning/untransposed-lookback", 4 * MEDIUM, 0.2);
}

Test(model, a_counter_draws_no_replayed_neighbours_onto_its_line) {
    near_measured("h200", "tuning/atomic-totals", 2 * MEDIUM, 0.05);
}

Test(model, a_large_tile_is_held_up_for_longer_by_polled_lines) {
    near_measured("h200", "tuning/many-registers", 1 << 26, 0.06);
}

Test(model, the_steady_rate_leaves_out_the_first_two_waves) {
    near_measured("h200", "tuning/warp-tile-lookback", 1 << 27, 0.1);
}

Test(model, each_launch_that_reads_from_dram_waits_for_its_slowest_read) {
    near_measured("h200", "tuning/launch-per-wave", MEDIUM, 0.06);
}

Test(model, reads_push_dirty_lines_out_of_l2) {
    near_measured("h200", "tuning/slabs", 1 << 25, 0.07);
}

Test(model, lanes_take_time_to_meet_again_after_a_branch) {
    near_measured("h100", "tuning/looped-sweeps", SMALL, 0.03);
}

Test(model, a_value_beside_a_crowded_flag_waits_in_its_queue) {
    near_measured("h100", "tuning/one-turnstile", 2 * MEDIUM, 0.12);
}

Test(model, fences_and_reads_queue_behind_all_that_spin_on_one_line) {
    near_measured("h100", "tuning/crowded-turnstile", MEDIUM / 2, 0.1);
    near_measured("reshaped/h200", "reshaped/64/tuning/fenced-chain", 4 * MEDIUM, 0.1);
}

Test(model, a_live_launch_that_costs_too_much_is_cut_short_and_still_timed) {
    near_measured("h200", "tuning/crowded-turnstile", LARGE, 0.1);
    near_measured("h100", "tuning/two-warp-serial-lookback", LARGE, 0.1);
}

Test(model, what_thread_0_tells_a_polling_warp_reaches_it) {
    const recorded_card recorded = recorded_card_load("h100");
    const scan_estimate made = estimate_on(&recorded, "odd/takes_turns", 1 << 20);
    cr_assert_null(made.message, "%s", made.message);
    cr_expect_geq(made.launches[1].ns, 4096 * recorded.card.l2_home_ns);
}

Test(model, totals_that_every_block_reads_are_in_l1) {
    near_measured("h200", "tuning/resummed-totals", LARGE, 0.05);
}

Test(model, half_a_line_that_is_read_late_goes_to_dram_by_itself) {
    near_measured("h200", "tuning/eight-lane-teams", LARGE, 0.1);
}

Test(model, reads_meet_writes_though_blocks_store_in_rare_bursts) {
    near_measured("h100", "tuning/huge-shared-tile", 1 << 25, 0.09);
}

Test(model, a_grid_whose_last_block_is_idle_still_reads_from_dram) {
    near_measured("h100", "tuning/fixed-uneven-grid", 100000000, 0.1);
}

Test(model, a_store_to_a_dirty_line_costs_dram_nothing_more) {
    near_measured("h100", "tuning/merged-halves", MEDIUM, 0.06);
}

Test(model, a_whole_line_costs_no_more_than_its_bytes) {
    near_measured("h200", "06-decoupled-lookback", LARGE, 0.03);
}

Test(model, loads_that_ptxas_hoists_past_branches_overlap) {
    near_measured("h100", "tuning/sum-first-lookback", 1 << 17, 0.1);
}

Test(model, a_load_that_is_overwritten_on_its_way_misses_l1_in_each_round) {
    near_measured("h100", "tuning/long-runs", MEDIUM, 0.1);
}

Test(model, atomics_whose_results_go_unused_cost_time_only_where_blocks_share_them) {
    const scan_estimate shared = near_measured("h200", "tuning/fenwick-atomics", LARGE, 0.15);
    cr_expect_eq(main_limit(&shared), LIMIT_WAITING);
    near_measured("h200", "tuning/atomic-totals", LARGE, 0.2);
}

Test(model, atomics_that_wait_at_one_line_let_later_blocks_go_on_to_others) {
    near_measured("h100", "tuning/fenwick-atomics", 1 << 24, 0.1);
}

Test(model, partial_stores_pay_for_their_masks_and_vectors_for_fewer) {
    near_measured("h200", "tuning/untransposed-lookback", 1 << 21, 0.1);
    near_measured("h100", "tuning/direct-vectors", LARGE, 0.1);
}

Test(model, narrow_blocks_wait_less_for_a_loaded_dram) {
    near_measured("h200", "tuning/oversized-shared", LARGE, 0.05);
}

Test(model, the_runtime_copies_at_its_own_rate_whatever_a_kernel_reaches) {
    profile card = recorded_card_load("h100").card;
    const double before = copy_microseconds(&card, LARGE, 2 * sizeof(float));
    card.dram_copy_gbps /= 2;
    cr_expect_float_eq(copy_microseconds(&card, LARGE, 2 * sizeof(float)), before, 0.03 * before);
}

Test(model, a_copy_is_limited_by_the_link_in_l2_and_by_dram_beyond_it) {
    const recorded_card recorded = recorded_card_load("h100");
    for (size_t n = MEDIUM; n <= LARGE; n *= 2) {
        const double measured = results_find(&recorded.measured, NAME_COPY, n)->median_us;
        const double estimated = copy_microseconds(&recorded.card, n, 2 * sizeof(float));
        cr_expect_leq(fabs(estimated / measured - 1), 0.06, "n = %zu: %.1f us, measured %.1f", n,
                      estimated, measured);
    }
}

Test(model, a_tile_that_is_read_again_is_in_l1_until_many_wait_and_l2_loses_it) {
    near_measured("h100", "tuning/rereading-lookback", SMALL, 0.1);
    near_measured("h100", "tuning/rereading-lookback", LARGE, 0.1);
}

Test(model, a_polled_line_is_slower_the_more_polls_are_under_way) {
    near_measured("h100", "tuning/double-window-lookback", LARGE, 0.1);
    near_measured("h100", "tuning/warp-tile-lookback", LARGE, 0.15);
    near_measured("reshaped/h100", "reshaped/64/tuning/double-window-lookback", LARGE, 0.1);
}

Test(model, blocks_that_have_not_polled_slow_no_line) {
    near_measured("h100", "tuning/persistent-fenced", 1 << 17, 0.07);
    near_measured("h100", "tuning/warp-tile-lookback", 1 << 21, 0.08);
}

Test(model, a_short_loop_does_not_pay_for_all_of_its_unrolled_copy) {
    near_measured("h200", "tuning/transposed-matrix", 1 << 25, 0.05);
}

Test(model, long_straight_code_costs_no_more_than_its_issue) {
    near_measured("h100", "tuning/many-registers", SMALL, 0.06);
}

Test(model, a_long_copy_that_ends_within_a_page_costs_two_launches) {
    near_measured("h200", "tuning/scan-then-copy", 3000001, 0.1);
}

Test(model, launches_that_each_take_other_runs_of_an_array_find_half_of_them_in_l2) {
    near_measured("h200", "tuning/merged-halves", MEDIUM, 0.1);
    near_measured("h200", "tuning/merged-halves", 4 * MEDIUM, 0.1);
}

// Its table has 4,128 bytes at this size.
Test(model, a_memset_just_past_a_short_one_costs_a_launch) {
    near_measured("h100", "tuning/drawn-tickets", 1 << 18, 0.08);
}

// The first has a last tile that it stores a word at a time.
Test(model, narrow_stores_in_a_row_merge_and_scattered_ones_pay_for_each_line) {
    near_measured("h100", "tuning/many-registers", 3000001, 0.1);
    near_measured("h200", "tuning/row-per-thread", LARGE, 0.08);
}

Test(model, an_array_in_local_memory_must_outlast_the_data_but_a_spill_need_not) {
    near_measured("h200", "tuning/local-array", MEDIUM, 0.1);
    near_measured("h200", "tuning/spilled-rows", SMALL, 0.1);
}

Test(model, a_loop_too_long_to_follow_is_scaled_up) {
    const scan_estimate made = near_measured("h200", "tuning/one-block", LARGE, 0.1);
    cr_expect_eq(main_limit(&made), LIMIT_FEW_BLOCKS);
}

Test(model, an_estimate_depends_on_nothing_that_ran_before) {
    const recorded_card recorded = recorded_card_load("h100");
    const double first = estimate_on(&recorded, "tuning/chained", MEDIUM).microseconds;
    estimate_on(&recorded, "04-multilevel", LARGE);
    cr_expect_eq(estimate_on(&recorded, "tuning/chained", MEDIUM).microseconds, first);
}

// Each call gets its buffers at new addresses.
Test(model, nor_on_the_sizes_that_the_same_scan_was_estimated_at) {
    const recorded_card recorded = recorded_card_load("h100");
    estimator *model = estimator_for(&recorded.card, "tuning/ticketless-lookback");
    const double first = estimate_scan(model, 2 * MEDIUM).microseconds;
    estimate_scan(model, SMALL);
    cr_expect_eq(estimate_scan(model, 2 * MEDIUM).microseconds, first);
}

Test(model, thousands_of_launches_each_cost_one) {
    const recorded_card recorded = recorded_card_load("h100");
    const scan_estimate made = estimate_on(&recorded, "odd/launch_per_tile", MEDIUM);
    cr_assert_eq(made.launch_count, 1024);
    cr_expect_gt(made.microseconds, 1024 * recorded.card.launch_ns / 1e3);
}

Test(model, what_is_wrong_unfinished_or_beyond_it_gets_no_time) {
    assert_no_time("odd/wrong", SMALL, ESTIMATE_WRONG, "wrong at n = 100003: out[");
    assert_no_time("odd/unfinished", SMALL, ESTIMATE_UNFINISHED, "odd_scans.cu");
    assert_no_time("odd/shirks", 1 << 20, ESTIMATE_UNJUDGED, "only 50% of");
    assert_no_time("odd/waits_for_device", SMALL, ESTIMATE_UNJUDGED, "cudaStreamSynchronize");
    assert_no_time("odd/waits_for_all", MEDIUM, ESTIMATE_UNJUDGED, "wait for each other");
    assert_no_time("odd/absent", SMALL, ESTIMATE_WRONG, "must define absent_workspace_bytes");
}

Test(model, endless_or_scattered_writes_are_given_up_in_bounded_memory) {
    assert_no_time("odd/never_ends", 1 << 20, ESTIMATE_UNJUDGED, "too long to follow");
    assert_no_time("odd/scatters", 1 << 20, ESTIMATE_UNJUDGED, "spread over more than 277 MB");
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    cr_expect_lt(used.ru_maxrss, 500 << 10, "it took %ld KiB", used.ru_maxrss);
}

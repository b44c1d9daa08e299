// build/bin/estimate, in a scratch kit that shares the real one's programs.
#include "../lab/fixture.h"
#include "judge/results/results.h"

#include <jansson.h>

static void enter(void) {
    g_autofree char *checkout = g_get_current_dir();
    setenv("CHECKOUT", checkout, true);
    scratch_enter();
    succeeds("mkdir -p build && cp -r \"$CHECKOUT/lessons\" . && "
             "ln -s \"$CHECKOUT\"/common \"$CHECKOUT\"/solutions . && "
             "ln -s \"$CHECKOUT\"/build/bin \"$CHECKOUT\"/build/tools build");
}

TestSuite(command, .init = enter, .fini = kit_leave, .timeout = SUITE_TIMEOUT_SECONDS);

#define ESTIMATE "NVCC=build/tools/cuda/bin/nvcc LESSON=1 SIZES='2^16 2^20' build/bin/estimate"

Test(command, the_last_run_is_of_one_version_and_a_change_at_a_smaller_size_is_named) {
#define MINE "NVCC=build/tools/cuda/bin/nvcc LESSON=1 FROM=mine build/bin/estimate"
    succeeds("mkdir mine && cp -r solutions/01-naive mine && SIZES='2^16 2^20' " MINE);
    succeeds("SIZES=2^20 " MINE);
    const char *output =
        succeeds("sed -i 's/THREADS 256/THREADS 32/' mine/01-naive/naive_scan.cuh && "
                 "SIZES='2^16 2^20 2^21' " MINE);
    cr_expect(g_regex_match_simple("\n  your last run {33,}[0-9.]+\n", output, 0, 0), "%s", output);
    cr_expect(g_regex_match_simple("At n = 2\\^20, your code is .* slower than your last run",
                                   output, 0, 0),
              "%s", output);
    output = fails("sed -i 's/scan_op(/scan_op(1 + /' mine/01-naive/*.cuh && SIZES=2^16 " MINE);
    assert_holds(output, "`make check LESSON=1 FROM=mine` says more");
    assert_lacks(output, "next exercise");
}

Test(command, sizes_that_run_backwards_or_were_never_judged_are_named_as_such) {
#define SOLVED "NVCC=build/tools/cuda/bin/nvcc LESSON=1 FROM=solutions build/bin/estimate"
    assert_holds(fails("SIZES=2^20..2^16 " SOLVED), "runs backwards");
    const char *output = succeeds("SIZES=10 " SOLVED);
    assert_holds(output, "error is unknown below n = 2^16");
    assert_lacks(output, "typically");
    assert_lacks(output, " 0 GB/s");
    assert_lacks(succeeds("SIZES=2^16 " SOLVED), "error is unknown");
}

Test(command, the_reference_is_not_set_against_itself) {
    assert_lacks(succeeds("SIZES=2^16 " SOLVED), "the reference");
}

Test(command, a_student_goes_from_no_time_to_a_change_since_the_last_run) {
    const char *output = fails(ESTIMATE);
    assert_holds(output, "01-naive is unfinished");
    assert_lacks(output, " us");
    assert_lacks(output, "from n =");
    assert_holds(output, "FROM=solutions LESSON=1");

    output = succeeds("cp solutions/01-naive/*.cuh lessons/01-naive && " ESTIMATE);
    assert_holds(output, "01-naive at n = 2^20, estimated for the H100, typically within");
    cr_expect(g_regex_match_simple("\n  the reference +[0-9.]+ +[0-9.]+\n", output, 0, 0), "%s",
              output);
    assert_holds(output, "your code is about as fast");
    assert_lacks(output, "your last run");
    output =
        succeeds("sed -i 's/THREADS 256/THREADS 32/' lessons/01-naive/naive_scan.cuh && " ESTIMATE);
    cr_expect(g_regex_match_simple("your last run .* us: your code is .*x slower", output, 0, 0),
              "%s", output);
    cr_expect(g_regex_match_simple("\n  your last run +[0-9.]+ +[0-9.]+\n", output, 0, 0), "%s",
              output);

    results run;
    cr_assert(results_read("build/estimate.csv", &run));
    cr_expect_str_eq(run.facts[FACT_SOURCE], SOURCE_ESTIMATE);
    cr_expect_str_eq(run.facts[FACT_CODE], CODE_STUDENT);
    cr_expect_gt(results_find(&run, "01-naive", 1 << 20)->median_us,
                 results_find(&run, NAME_COPY, 1 << 20)->median_us);
    results_free(&run);

    succeeds(
        "NVCC=build/tools/cuda/bin/nvcc GPU=h200 SIZES=2^16 build/bin/estimate --modules out.json "
        "built=$(ls -t $(find build/cache -name scan.f32.so) | head -1) absent=absent.so");
    json_t *whole = json_load_file("out.json", 0, NULL);
    const char *gpu = NULL, *first = NULL, *second = NULL, *limit = NULL;
    cr_assert_eq(json_unpack(whole, "{ss s[{ss ss}{ss}]}", "gpu", &gpu, "scans", "status", &first,
                             "limit", &limit, "status", &second),
                 0);
    cr_expect_str_eq(gpu, "NVIDIA H200");
    cr_expect_str_eq(first, "made");
    cr_expect_str_neq(second, "made");
    json_decref(whole);
}

Test(command, a_project_is_set_against_a_copy_of_its_own_bytes) {
    setenv("NVCC", "build/tools/cuda/bin/nvcc", true);
    setenv("PROJECT", "recurrence", true);
    const char *output = succeeds("FROM=solutions SIZES=2^22 build/bin/estimate");
    assert_holds(output, "projects/recurrence at n = 2^22, estimated for the H100, error unknown");
    g_auto(results) run = {0};
    cr_assert(results_read("build/estimate.csv", &run));
    const timing *own = results_find(&run, "projects/recurrence", 1 << 22);
    const timing *copy = results_find(&run, "projects/recurrence/copy", 1 << 22);
    cr_assert(own && copy && run.count == 2);
    cr_expect(own->bytes_per_element == 12 && copy->bytes_per_element == 12);
    cr_expect_gt(own->median_us, copy->median_us);

    succeeds("cp solutions/projects/recurrence/*.cuh lessons/projects/recurrence && sed -i "
             "'s/(earlier_rows, lanes.total)/(lanes.total, earlier_rows)/' "
             "lessons/projects/recurrence/map_rows.cuh");
    output = fails("WITH=solutions SIZES=2^22 build/bin/estimate");
    assert_holds(output, "wrong at n = 100003: h[256] is ");
    assert_holds(output, "`make check PROJECT=recurrence WITH=solutions` says more");
}

Test(command, a_handout_with_no_time_keeps_the_last_run_and_offers_no_solution) {
    const char *output = fails("rm solutions && echo old >build/estimate.csv && STEPS=1 " ESTIMATE);
    assert_holds(output, "Lesson 1 has no steps");
    assert_holds(output, "build/estimate.csv is kept");
    assert_lacks(output, "FROM=solutions");
    assert_prints("cat build/estimate.csv", "old\n");
}

Test(command, an_edited_profile_goes_by_its_file_and_claims_no_error) {
    succeeds("sed 's/^dram_copy_gbps,[^,]*/dram_copy_gbps,1400/' common/estimate/card/h100.csv "
             ">'my card.csv'");
    const char *output = succeeds("FROM=solutions GPU='my card.csv' " ESTIMATE);
    assert_holds(output, "estimated for the profile my card.csv, error unknown");
    assert_lacks(output, "H100");
    assert_lacks(output, "typically");
    succeeds("grep -q 'profile my card.csv' build/estimate.csv && ! grep H100 build/estimate.csv");
    assert_holds(
        succeeds(
            "cp common/estimate/card/h100.csv same.csv && FROM=solutions GPU=same.csv " ESTIMATE),
        "for the H100, typically");
}

Test(command, wrong_settings_get_the_valid_choices) {
    assert_holds(fails("GPU=a100 " ESTIMATE), "GPU is h100, h200, or a file");
    assert_holds(fails("echo name,value > bad.csv && GPU=bad.csv " ESTIMATE), "no row for gpu");
    assert_holds(fails("STEPS=yes " ESTIMATE), "STEPS is 0 or 1");
    assert_holds(fails("SIZES=1,000,000 build/bin/estimate"), "SIZES='1,000,000'");
    assert_holds(fails("sed 's/^architecture,90/architecture,91/' common/estimate/card/h100.csv "
                       ">odd.csv && GPU=odd.csv " ESTIMATE),
                 "the profile's row `architecture`");
}

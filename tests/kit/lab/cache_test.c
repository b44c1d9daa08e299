// What is reused and what is redone: with the fake compiler, then with nvcc itself.
#include "fixture.h"

#include "base/files.h"
#include "runner/module.h"

#include <stdlib.h>

#define SCAN "lessons/01-naive/naive_scan.cuh"
#define FAILING "on scan/depth record fail\n"
#define CHECK "LESSON=1 lab check"

TestSuite(cache, .init = kit_enter, .fini = kit_leave, .timeout = SUITE_TIMEOUT_SECONDS);

static void assert_work(const char *command, size_t compiles, size_t tests) {
    succeeds("rm -f compiles.log tests.log");
    succeeds(command);
    cr_assert_eq(lines_in_file("compiles.log"), compiles, "compiles of %s", command);
    cr_assert_eq(lines_in_file("tests.log"), tests, "tests of %s", command);
}

Test(cache, only_what_changed_is_redone) {
    assert_work(CHECK, 4, 4);
    assert_work("touch lessons/*/*; " CHECK, 0, 0);
    assert_work("echo comment >>" SCAN "; " CHECK, 2, 2);
    assert_work("SEED=5 " CHECK, 0, 4);
    assert_work("SIM_ARCH=compute_90 EXERCISE=step " CHECK, 2, 2);
    assert_work("mkdir build/sim; echo new >build/sim/libscanlab-sim.so; " CHECK, 0, 4);
    assert_work("sed -i '$a # new' build/tests/sim/01-naive; " CHECK, 0, 4);
    assert_work("FAKE_GPU='0 9 0 99000' " CHECK, 1, 1);
    assert_work("FAKE_GPU='0 9 0 99000' " CHECK, 0, 1);
}

Test(cache, another_tree_or_an_older_file_is_not_mistaken_for_the_last) {
    succeeds(CHECK "; cp -r lessons 'other tree'");
    write_file("other tree/01-naive/naive_scan.cuh", FAILING);
    fails("FROM='other tree' " CHECK);
    succeeds(CHECK);
    write_file(SCAN, FAILING);
    fails("touch -d 2001-01-01 " SCAN "; " CHECK);
    fails(CHECK);
}

Test(cache, a_new_header_that_hides_another_counts) {
    succeeds("LESSON=3 lab check");
    write_file("lessons/03-warp-shuffle/naive_scan.cuh", "#error hidden\n");
    fails("LESSON=3 lab check");
}

Test(cache, a_new_file_of_any_name_counts_but_for_pages_and_backups) {
    succeeds("mkdir lessons/01-naive/more; " CHECK);
    assert_work("cd lessons/01-naive; touch answers.md scan.cu~ .scan.cu.swp; cd ../..; " CHECK, 0,
                0);
    assert_work("touch lessons/01-naive/tuning.inc; " CHECK, 4, 4);
    assert_work("touch lessons/01-naive/more/vector; " CHECK, 4, 4);
}

Test(cache, a_copied_checkout_compiles_its_own_files) {
    succeeds(CHECK "; mkdir .copy; cp -a * .copy; rm .copy/compiles.log; cd .copy; " CHECK);
    cr_assert_eq(lines_in_file(".copy/compiles.log"), 4);
}

Test(cache, what_a_passing_test_printed_is_shown_each_time) {
    write_file(SCAN, "on scan/depth echo carry is 7; record pass\n");
    assert_once(succeeds(CHECK), "Test scan/depth passed, and printed:\ncarry is 7\n");
    assert_once(succeeds(CHECK), "carry is 7");
    assert_lacks(succeeds("lab next"), "carry is 7");
}

Test(cache, a_save_during_the_compile_is_not_cached_as_the_old_code) {
    write_file("saved", FAILING);
    write_file(SCAN, "#run sleep 0.05; mv saved " SCAN "\n");
    fails("TEST=scan/depth " CHECK);
    fails("TEST=scan/depth " CHECK);
}

Test(cache, superseded_modules_go_after_an_hour) {
    const char *save_and_count = "echo more >>" SCAN "; TEST=scan/depth " CHECK
                                 " >log && find build/cache -name '*.so' | wc -l";
    assert_prints(save_and_count, "1\n");
    assert_prints(save_and_count, "2\n");
    succeeds("touch -d '2 hours ago' build/cache/modules/*/*");
    assert_prints(save_and_count, "1\n");
}

Test(cache, concurrent_runs_agree) {
    const char *output = succeeds("for run in 1 2 3 4; do " CHECK " | tail -1 & done; wait");
    cr_assert_eq(occurrences(output, "Lesson 1 passed."), 4, "%s", output);
    assert_work(CHECK, 0, 0);
}

Test(cache, an_interrupt_leaves_nothing_behind) {
    write_file(SCAN, "#run [ -e go ] || { touch waiting; flock lock sleep 600; }\n");
    const char *output = succeeds("LESSON=1 lab check & until [ -e waiting ]; do sleep 0.05; done;"
                                  "kill -INT $!; wait $!; echo status $?");
    assert_once(output, "status 130");
    assert_lacks(output, "failed");
    assert_prints("flock --wait 60 lock ls build/cache/scratch", "");
    succeeds("touch go; " CHECK);
}

Test(cache, the_tools_are_blamed_only_if_they_fail_on_an_empty_file_too) {
    static const char *const complaints[] = {
        "No space left on device",           "Disk quota exceeded",
        "unsupported GNU version",           "nvcc fatal",
        "virtual memory exhausted",          "catastrophic error: out of memory",
        "cicc died due to signal 9",         "/usr/include/bits/mathcalls.h:9: error: rsqrt",
        "g++-99: No such file or directory", "ld: cannot find -lstdc++"};
    write_file("broken-nvcc", "#!/bin/sh\nsed -n 's/^#run //p' lessons/01-naive/scan.cu | sh\n");
    succeeds("chmod +x broken-nvcc");
    module_options options = module_options_for(&syllabus[0], "lessons", NULL, BACKEND_SIM, NULL);
    module_options broken = options;
    broken.nvcc = "./broken-nvcc";
    for (size_t i = 0; i < COUNT_OF(complaints); i++) {
        g_autofree char *source = g_strdup_printf("#run echo %s >&2; exit 1\n", complaints[i]);
        write_file("lessons/01-naive/scan.cu", source);
        const built_module module = module_build(&options, "scan", "f32", NULL);
        assert_holds(module.messages, complaints[i]);
        cr_expect_eq(module.status, MODULE_REJECTED, "%s", complaints[i]);
        cr_expect_eq(module_build(&broken, "scan", "f32", NULL).status, MODULE_KIT_FAULT);
    }
}

Test(cache, a_compiler_without_memory_is_not_code_that_does_not_compile) {
    write_file("starved-nvcc",
               "#!/bin/sh\necho 'a.h(9): catastrophic error: out of memory'; exit 1\n");
    write_file("quoting-nvcc",
               "#!/bin/sh\necho 'a.cu(9): error: x\n  puts(\"out of memory\")'; exit 1\n");
    succeeds("chmod +x starved-nvcc quoting-nvcc");
    module_options options = module_options_for(&syllabus[0], "lessons", NULL, BACKEND_SIM, NULL);
    options.nvcc = "./starved-nvcc";
    assert_holds(module_build(&options, "scan", "f32", NULL).messages, MODULE_NO_MEMORY);
    options.nvcc = "./quoting-nvcc";
    assert_lacks(module_build(&options, "scan", "f32", NULL).messages, MODULE_NO_MEMORY);
}

static size_t tries_to_reject_parts(const char *source) {
    succeeds("rm -f compiles.log");
    write_file("common/course/01-naive/parts.cu", source);
    module_options options = module_options_for(&syllabus[0], "lessons", NULL, BACKEND_SIM, NULL);
    cr_assert_eq(module_build(&options, PARTS_MODULE, "f32", NULL).status, MODULE_REJECTED);
    return lines_in_file("compiles.log");
}

Test(cache, only_a_replaced_function_of_the_starter_is_rejected_at_the_first_try) {
    write_file(SCAN, "#error may need a header that was left out\n");
    cr_assert_eq(tries_to_reject_parts("#warning unused\n#error no such function\n"), 1);
    cr_assert_eq(tries_to_reject_parts("#include naive_scan.cuh\n"), 2);
}

static void use_real_nvcc(void) {
    succeeds("ln -s \"$CHECKOUT/build/tools\" build/tools");
    setenv("NVCC", "build/tools/cuda/bin/nvcc", true);
}

Test(cache, nvcc_follows_a_header_with_crlf_and_a_byte_order_mark_in_a_path_with_spaces) {
    use_real_nvcc();
    write_file("my wörk/01-naive/scan.cu",
               "\xef\xbb\xbf#include \"the value.cuh\"\r\n"
               "__global__ void kernel(int *out) { *out = VALUE; }\r\n");
    module_options options = module_options_for(&syllabus[0], "my wörk", NULL, BACKEND_SIM, NULL);
    for (int value = 12345; value <= 12346; value++) {
        g_autofree char *header = g_strdup_printf("\xef\xbb\xbf#define VALUE \\\r\n%d\r\n", value);
        write_file("my wörk/01-naive/the value.cuh", header);
        const built_module module = module_build(&options, "scan", "f32", NULL);
        cr_assert_eq(module.status, MODULE_BUILT, "%s", module.messages);

        size_t size = 0;
        g_autofree char *bytes = file_read(module.path, SIZE_MAX, &size);
        g_autofree char *operand = g_strdup_printf(", %d;", value);
        cr_assert(memmem(bytes, size, operand, strlen(operand)), "the PTX lacks %d", value);
        cr_assert_str_eq(module_build(&options, "scan", "f32", NULL).path, module.path);
    }
}

Test(cache, nvccs_errors_name_the_students_file_once) {
    use_real_nvcc();
    write_file("common/course/01-naive/exercises.cu", "#include \"doubling_step.cuh\"\n");
    write_file("lessons/01-naive/doubling_step.cuh",
               "\r\nint f() { int unused; return oops; }\r\n");
    const char *output = fails("EXERCISE=step " CHECK);
    assert_once(output, "lessons/01-naive/doubling_step.cuh(2): error");
    assert_lacks(output, "warning");
    assert_lacks(output, "common/course");
}

Test(cache, whatever_plain_nvcc_compiles_is_built) {
    use_real_nvcc();
    write_file("lessons/01-naive/scan.cu",
               "double zeta(double x) { return std::riemann_zeta(x); }");
    succeeds("TEST=scan/technique " CHECK);
}

// Without its support for __half, CCCL would give these limits as zeros.
Test(cache, no_shortcut_changes_what_code_means) {
    use_real_nvcc();
    module_options options = module_options_for(&syllabus[0], "lessons", NULL, BACKEND_SIM, NULL);
    write_file("lessons/01-naive/scan.cu",
               "#include <cuda_fp16.h>\n#include <cuda/std/limits>\n"
               "static_assert(cuda::std::numeric_limits<__half>::digits == 0, \"as plain\");\n");
    assert_holds(module_build(&options, "scan", "f32", NULL).messages, "as plain");
}

// Without __half, CUB 3.0 would sum floats on sm_80 and up by a path that only asserts.
Test(cache, cub_is_compiled_as_plain_nvcc_does) {
    use_real_nvcc();
    module_options options =
        module_options_for(&syllabus[0], "lessons", NULL, BACKEND_SIM, "compute_90");
    write_file("lessons/01-naive/scan.cu",
               "#include <cub/block/block_reduce.cuh>\n"
               "__global__ void sum(float (*items)[16], float *total) {\n"
               "    *total = cub::BlockReduce<float, 32>().Sum(items[threadIdx.x]);\n"
               "}\n");
    const built_module module = module_build(&options, "scan", "f32", NULL);
    cr_assert_eq(module.status, MODULE_BUILT, "%s", module.messages);
    succeeds(
        g_strdup_printf("grep -q 'add.f32' '%1$s' && ! grep -q __assertfail '%1$s'", module.path));
}

// A shortcut that didn't suit the compiler would only show as every compile taking twice as long.
Test(cache, usual_code_is_built_at_the_first_try_and_is_portable_without_cccl) {
    write_file("counting-nvcc", "#!/bin/sh\necho nvcc >>compiles.log\n"
                                "exec \"$CHECKOUT/build/tools/cuda/bin/nvcc\" \"$@\"\n");
    succeeds("chmod +x counting-nvcc");
    module_options options = module_options_for(&syllabus[0], "lessons", NULL, BACKEND_SIM, NULL);
    options.nvcc = "./counting-nvcc";
    write_file("lessons/01-naive/scan.cu", "#include \"naive_scan.cuh\"\n");
    for (size_t with_cccl = 0; with_cccl <= 1; with_cccl++) {
        write_file(SCAN, with_cccl ? "#include <cuda/std/type_traits>\n" : "#include <stdio.h>\n");
        const built_module module = module_build(&options, "scan", "f32", NULL);
        cr_assert_eq(module.status, MODULE_BUILT, "%s", module.messages);
        cr_assert_eq(lines_in_file("compiles.log"), 1 + with_cccl);
        cr_assert_eq(module_is_portable(&module), !with_cccl);
    }
}

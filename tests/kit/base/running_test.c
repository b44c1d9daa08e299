// Child processes, the job graph and files.
#include "../lab/fixture.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/jobs.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define JOB_COUNT 200

TestSuite(running, .init = scratch_enter, .fini = kit_leave, .timeout = SUITE_TIMEOUT_SECONDS);

static process_result run_script(const char *script, process_spec spec) {
    char *arguments[] = {"sh", "-c", (char *)script, NULL};
    spec.arguments = (string_list){arguments, 3};
    return process_run(&spec);
}

Test(running, each_end_is_told_apart) {
    process_result result = run_script("echo out; echo err >&2; cat; exit 3", (process_spec){0});
    cr_assert(result.end == PROCESS_EXITED && result.code == 3);
    cr_assert_str_eq(result.output, "out\nerr\n");

    result = run_script("kill -SEGV $$", (process_spec){0});
    cr_assert(result.end == PROCESS_SIGNALLED && result.code == SIGSEGV);
    result = run_script("exec >&- 2>&-; sleep 600", (process_spec){.timeout_seconds = 0.1});
    cr_assert_eq(result.end, PROCESS_TIMED_OUT);
    result = run_script("yes", (process_spec){.flood_limit = 1 << 20});
    cr_assert_eq(result.end, PROCESS_FLOODED);
    const atomic_bool cancelled = true;
    result = run_script("sleep 600", (process_spec){.cancel = &cancelled});
    cr_assert_eq(result.end, PROCESS_CANCELLED);

    char *missing[] = {"no-such-program", NULL};
    result = process_run(&(process_spec){.arguments = {missing, 1}});
    cr_assert(result.end == PROCESS_NOT_STARTED && result.code == ENOENT);
}

Test(running, long_output_keeps_its_start_and_end) {
    const process_result result = run_script("seq 100000", (process_spec){.output_limit = 26});
    cr_assert_str_eq(result.output,
                     "1\n2\n3\n4\n5\n6\n7\n[... 588869 bytes left out ...]\n99999\n100000\n");
}

Test(running, a_stray_grandchild_is_killed) {
    // The lock is free again only when the last process that holds it has gone.
    const process_result result =
        run_script("exec 9>lock; flock 9; sleep 600 &", (process_spec){0});
    cr_assert(process_succeeded(&result));
    succeeds("flock --wait 60 lock true");
}

Test(running, the_environment_is_changed_by_name_and_prefix) {
    setenv("DROP_A", "1", true);
    setenv("NAME", "old", true);
    setenv("NAMES", "kept", true);
    char *changes[] = {"DROP_*", "NAME=new", "DROP_B=2"};
    const process_result result = run_script("echo $DROP_A,$DROP_B,$NAME,$NAMES",
                                             (process_spec){.environment = {changes, 3}});
    cr_assert_str_eq(result.output, ",2,new,kept\n");
}

static job jobs[JOB_COUNT];
static atomic_bool has_run[JOB_COUNT];
static atomic_int faults;
static size_t delivered;

static void run_job(job *self) {
    faults += self->after && !self->after->cancelled && !has_run[self->after - jobs];
    usleep((unsigned)(self - jobs) % 7 * 50);
    has_run[self - jobs] = true;
}

static void deliver_job(job *self) {
    faults += self != &jobs[delivered++] || has_run[self - jobs] == self->cancelled;
}

Test(running, jobs_wait_for_their_prerequisites_and_are_delivered_in_order) {
    for (size_t i = 0; i < JOB_COUNT; i++) {
        jobs[i].run = run_job;
        jobs[i].deliver = deliver_job;
        jobs[i].after = i > 0 && random_below(3) ? &jobs[i - 1 - random_below(i) % 4] : NULL;
        jobs[i].cancelled = random_below(10) == 0;
    }
    jobs_run(jobs, JOB_COUNT, 8);
    cr_assert(delivered == JOB_COUNT && faults == 0);
}

Test(running, only_regular_files_are_replaced_or_read_within_the_limit) {
    write_file("deep/er/file", "12345");
    cr_assert(!file_read("deep/er/file", 4, NULL) && errno == EFBIG);
    cr_assert_str_eq(file_read("deep/er/file", 5, NULL), "12345");
    cr_assert(mkfifo("pipe", 0600) == 0 && !file_read("pipe", 5, NULL));
    cr_assert(!file_write_text("pipe", "text") && !file_exists("pipe"));
    cr_assert(!file_read("/dev/zero", 5, NULL));
    cr_assert(!file_read("deep", 5, NULL) && errno == EISDIR);
}

Test(running, removing_a_folder_follows_no_link) {
    write_file("kept/file", "");
    cr_assert(dir_make("doomed") && symlink("../kept", "doomed/link") == 0);
    cr_assert(dir_remove("doomed") && !dir_exists("doomed"));
    cr_assert(file_exists("kept/file"));
}

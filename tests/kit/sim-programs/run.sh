#!/usr/bin/env bash
# run.sh MAKE DIR: runs the programs that rules.mk built under DIR, and checks `make sim-run`.
set -uo pipefail

make=$1 dir=$2
here=tests/kit/sim-programs
every_schedule=${SIM_SCHEDULES:?}
source tests/kit/tap.sh
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
log=$scratch/log

# check NAME COMMAND...: the command leaves its evidence in $log.
check() {
    if "${@:2}"; then
        count_pass "$1"
    else
        count_failure "$1"
        head -n 12 "$log" | sed 's/^/    /'
    fi
}

explain() {
    echo "expected $1" >>"$log"
    return 1
}

# run_case SCHEDULE PROGRAM ARGUMENT...
run_case() {
    SCANLAB_SIM_SCHEDULE=$1 SCANLAB_SIM_STALE_LOADS=$scratch/stale timeout 300 "${@:2}" \
        </dev/null >"$scratch/output" 2>"$log"
}

# stays_silent PROGRAM CASE SCHEDULES
stays_silent() {
    local schedule
    for schedule in $3; do
        run_case "$schedule" "$1" "$2" && [[ ! -s $log ]] ||
            explain "success and silence under $schedule" || return
    done
}

# marked_lines FILE LINE: as file:line, the marks of the pair that starts there (see cases.h).
marked_lines() {
    awk -v pair="$2" '
        /\/\/ reported$/ { marks = marks FILENAME ":" NR "\n" }
        /^}/ { if (marks) nearest = marks; marks = ""; if (NR > pair) { printf "%s", nearest; exit } }
    ' "$1"
}

severity() {
    [[ $1 == volatile || $1 == restrict ]] && echo warning || echo error
}

# names_the_fault KIND MARKS: the report starts at one of the marked lines, and mentions them all.
names_the_fault() {
    local mark heading=
    [[ $1 != stale ]] || { cat "$scratch/stale" >>"$log" && heading=none; }
    for mark in $2; do
        grep -qF "$mark:" "$log" || explain "a mention of $mark" || return
        [[ $(head -n 1 "$log") != *"$mark: $(severity "$1"): [$1] "* ]] || heading=$mark
    done
    [[ $2 && $heading ]] || explain "[$1] at one of: $2"
}

# says_what_the_case_wants: see SAYS in cases.h.
says_what_the_case_wants() {
    local text
    while read -r text; do
        grep -qF -- "$text" "$log" || explain "the words: $text" || return
    done < <(sed -n 's/^says: //p' "$scratch/output")
}

# is_reported PROGRAM CASE KIND SCHEDULES MARKS
is_reported() {
    local schedule status=1
    [[ $(severity "$3") == error ]] || status=0
    for schedule in ${4/every/$every_schedule}; do
        run_case "$schedule" "$1" "$2" faulty
        (($? == status)) || explain "exit status $status under $schedule" || return
        names_the_fault "$3" "$5" && says_what_the_case_wants ||
            explain "that under $schedule" || return
    done
}

lists_cases() {
    "$1" --list >"$scratch/cases" 2>"$log" && [[ -s $scratch/cases ]]
}

# check_program PROGRAM SCHEDULES
check_program() {
    local name kind schedule file line
    lists_cases "$1" || check "$1 --list" false
    while read -r name kind schedule file line; do
        check "$1 $name" stays_silent "$1" "$name" "$2"
        [[ -z $kind ]] || check "$1 $name faulty" \
            is_reported "$1" "$name" "$kind" "$schedule" "$(marked_lines "$file" "$line")"
    done <"$scratch/cases"
}

# conforms PROGRAM COMPARISON...: the comparison prints the digests that aren't the GPU's.
conforms() {
    run_case in-order "$1" "$scratch/record" &&
        "$dir/judge" digest "$scratch/record" | sort >"$scratch/digests" || return
    grep -v '^#' $here/conformance/gpu-digests.txt | sort | "${@:2}" "$scratch/digests" - >"$log"
    [[ -s $scratch/digests && ! -s $log ]]
}

# sim_run STATUS TEXT VARIABLE=VALUE...
sim_run() {
    env -u SCHEDULE -u SEED -u SIM_ARCH -u FROM -u WITH MAKEFLAGS= "$make" -s sim-run "${@:3}" >"$log" 2>&1
    local status=$?
    [[ $1 == succeeds && $status == 0 || $1 == fails && $status != 0 ]] && grep -qF -- "$2" "$log"
}

check_sim_run() {
    local folder="$scratch/my course work" line
    local source="$folder/hand over.cu"
    mkdir "$folder"
    cp $here/hand_over.cu "$source"
    check 'sim-run, a correct program' sim_run succeeds 'the last block saw 40' SRC="$source"
    sed -i 's/atomicAdd(ticket, 1)/blockIdx.x/' "$source"
    line=$(grep -n 'while (' "$source" | cut -d : -f 1)
    check 'sim-run, a report' sim_run fails "$source:$line: error: [deadlock]" SRC="$source"
    check 'sim-run, one schedule' \
        sim_run succeeds 'the last block saw 40' SRC="$source" SCHEDULE=in-order SIM_ARCH=90
    sed -i 's/return .*/return 3;/' "$source"
    check 'sim-run, a program that fails' sim_run fails 'exit status 3' SRC="$source"
    check 'sim-run, no such schedule' sim_run fails "$every_schedule" SRC="$source" SCHEDULE=x
    check 'sim-run, no such file' sim_run fails "$folder/none.cu" SRC="$folder/none.cu"
}

check_deleted_poll() {
    local name='sim-run, a poll that the compiler deleted'
    if "$NVCC" --list-gpu-arch | grep -qx compute_120; then
        check "$name" sim_run fails 'deleted_poll.cu:3: note: this poll is a plain load' \
            SRC=$here/deleted_poll.cu SIM_ARCH=120
    else
        count_skip "$name" 'this nvcc has no compute_120'
    fi
}

# A library's kernel that needs its blocks in order gets them, with one warning.
is_excused() {
    run_case reversed "$1" device_scan && [[ $(grep -c 'warning: \[block-order\]' "$log") == 1 ]]
}

check_several_files() {
    local line=(SRC="$here/several_files/main.cpp $here/several_files/*.cu" FROM=solutions
        FLAGS="-O2 -gencode arch=compute_35,code=sm_35 -rdc=true -lcudart -DSEPARATOR='\"is\"' -o a"
        ARGS="'the \$sum'")
    echo 20 >"$scratch/input"
    check 'sim-run, several files with flags, arguments and input' \
        sim_run succeeds "the \$sum is 20" "${line[@]}" ALLOW=race,uninitialized <"$scratch/input"
    check 'sim-run, an allowed kind is a warning' \
        grep -q 'kernels.cu:16: warning: \[uninitialized\]' "$log"
    check 'sim-run, every schedule gets the input' \
        grep -qF "only warnings under $every_schedule" "$log"
    check 'sim-run, another kind stays an error' \
        sim_run fails 'add ALLOW=uninitialized' "${line[@]}" ALLOW=race <"$scratch/input"
    check 'sim-run, no such kind' sim_run fails 'race out-of-bounds' "${line[@]}" ALLOW=x
    check 'sim-run, an open quote' sim_run fails 'never closed' "${line[@]}" ARGS="it's"
}

# runs_on PROGRAM CASE KIND: the faulty twin gets as far as its own checks, after one warning.
runs_on() {
    SCANLAB_SIM_ALLOW=$3 run_case in-order "$1" "$2" faulty
    grep -q "warning: \[$3\]" "$log" && ! grep -q "error: \[$3\]\|can't run on" "$log" &&
        [[ -z $(grep ': warning: ' "$log" | cut -d ' ' -f 1 | sort | uniq -d) ]]
}

check_allowed_kinds() {
    local name kind schedule rest
    while read -r name kind schedule rest; do
        [[ $schedule != every || $kind != race && $kind != uninitialized ]] ||
            check "faults $name faulty, allowed" runs_on "$dir/90/faults" "$name" "$kind"
    done < <("$dir/90/faults" --list)
}

# The line that the manual has given since its first release, word for word.
link_line='-g -lineinfo -arch=compute_75 -code=compute_75 --no-compress -cudart none -Lbuild/sim -lscanlab-sim'

links_without_make() {
    local flags
    read -ra flags <<<"$link_line"
    grep -qF -- "$link_line" common/sim/README.md || explain 'the line in the manual' || return
    "$NVCC" "${flags[@]}" $here/by_hand.cu -Icommon -o "$scratch/by-hand" 2>"$log" &&
        LD_LIBRARY_PATH=build/sim SCANLAB_SIM_SEED=7 SCANLAB_SIM_COUNTS=$scratch/counts \
            run_case stale "$scratch/by-hand" &&
        grep -qxF 'stale: 32 after 1 launch and 1 store' "$scratch/output" &&
        grep -qF 'fill (1)' "$scratch/counts"
}

# What the lesson on fences says that its example does.
check_two_blocks() {
    local source=SRC=common/course/05-last-block-done/two_blocks.cu
    check 'two blocks, no release' sim_run fails 'but with no release' $source FLAGS=-DACQUIRE
    check 'two blocks, no acquire' sim_run fails 'never acquired it' $source FLAGS=-DRELEASE
    check 'two blocks, volatile' sim_run succeeds 'The sum is 4.' $source FLAGS=-DVOLATILE
    check 'two blocks, both fences' sim_run succeeds 'The sum is 7.' $source FLAGS='-DRELEASE -DACQUIRE'
}

# prints_after PREFIX TEXT: the prefix is shell code that ends by starting a program.
prints_after() { bash -c "$1 $dir/addresses" &>"$log"; grep -qF -- "$2" "$log"; }

# check_layout PREFIX TEXT. A container or a hard limit may forbid a layout.
check_layout() {
    if bash -c "$1 true" 2>/dev/null; then
        check "addresses after $1" prints_after "$@"
    else
        count_skip "addresses after $1" 'this machine refuses that'
    fi
}

check_addresses() {
    local prefix
    for prefix in exec 'setarch -L' 'ulimit -s unlimited &&'; do
        check_layout "$prefix" 'there and back, in the way, apart, reserved'
    done
    check_layout 'ulimit -v 4000000 &&' 'there and back, in the way, apart'
}

check_program "$dir/75/features" "$every_schedule"
check_program "$dir/90/features" "$every_schedule"
[[ ${THOROUGH:-} ]] || count_skip 'faults, styles and cub for compute_75' 'THOROUGH=1 runs them'
for arch in ${THOROUGH:+75} 90; do
    check_program "$dir/$arch/faults" "$every_schedule"
    check_program "$dir/$arch/styles" "$every_schedule"
    check_program "$dir/$arch/cub" in-order
    check "$dir/$arch/cub device_scan, reversed" is_excused "$dir/$arch/cub"
done
check_program "$dir/90/copies" "$every_schedule"
check_program "$dir/90/streams" "$every_schedule"
check 'conformance, compute_75' conforms "$dir/75/conformance" comm -23
check 'conformance, compute_90' conforms "$dir/90/conformance" comm -3
check_sim_run
check_several_files
check_deleted_poll
check_allowed_kinds
check_two_blocks
check_addresses
check 'the documented link line' links_without_make

end_suite

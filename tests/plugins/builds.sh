# shellcheck shell=bash
# Builds of one lock against each other, the gate on their verdict, and plugins that mislead.
# shellcheck source=library.sh
source "$(dirname "$0")/library.sh"

# The slow build is some hundred times slower, so no load on the host can change the verdict.
copy_builds() {
    mkdir old new
    cp "$plugins/tunable_0.so" old/lock.so
    cp "$plugins/tunable_2000.so" new/lock.so
}
builds=(--compare=plugin --workers=1 --runs=12 --duration=20ms --deadline=60s)

test_each_plugin_is_an_arm_and_the_gate_follows_the_verdict() {
    copy_builds
    exits 4 "${builds[@]}" --plugin=old/lock.so --plugin=new/lock.so --fail-if=slower \
        --format=json --output=run.jsonl
    holds '.comparisons[0] | [.axis, .baseline, .contender, .verdict, .primitive]
           == ["plugin", "old/lock.so", "new/lock.so", "slower", "tunable"]'
    holds '.answer.settings[0].best == ["old/lock.so"]'
    says err 'fail-if=slower: plugin=new/lock.so is slower than plugin=old/lock.so'
    exits 0 "${builds[@]}" --plugin=new/lock.so --plugin=old/lock.so --fail-if=not-faster
    refuses 'needs two or more' --compare=plugin --plugin=old/lock.so
    refuses 'defines neither futex nor short' "${builds[@]}" --plugin=old/lock.so \
        --plugin=new/lock.so --primitive=futex
    refuses 'needs a comparison' --primitive=futex --fail-if=slower
}

test_the_printed_command_works_elsewhere_and_a_changed_plugin_is_refused() {
    copy_builds
    exits 0 --plugin=old/lock.so --primitive=futex,tunable --workers=1 "${brief[@]}" \
        --output=run.jsonl --format=markdown
    [[ $(jq -r --arg path "$(pwd -P)/old/lock.so" '.context.plugins[$path] // empty' run.jsonl) == \
        $(sha256sum <old/lock.so | cut -c 1-64) ]]
    local command
    command=$(grep '^harness ' out)
    (cd new && eval "$command" >../out)
    says out tunable
    head -n 3 run.jsonl >part.jsonl
    cp old/lock.so moved.so
    cp new/lock.so old/lock.so
    refuses 'has changed since' --resume=part.jsonl --plugin=old/lock.so
    json --resume=part.jsonl --plugin=moved.so
    holds .complete
}

test_a_lock_that_never_wakes_its_waiters_is_broken_and_never_ranked() {
    local isolation
    for isolation in process thread; do
        exits 3 --plugin="$plugins/forgetful_lock.so" --primitive=futex,forgetful --workers=4 \
            --hold=20us --isolation=$isolation "${ample[@]}" --format=json
        holds '.cells[1].status == "violation" and .comparisons[0].ratio == null
               and .answer.settings[0].best == ["futex"]'
        says err 'a wake-up was lost'
    done
}

test_a_clock_that_steps_back_spoils_no_record() {
    LD_PRELOAD=$plugins/backward_clock.so json --primitive=ttas-isb,spin-park --workload=all --workers=2 \
        --hold=0,1us --duration=2ms --runs=4 --deadline=60s
    holds 'all(.trials[]; .status == "ok" and .seconds > 0 and (.wait_ns.max // 0) < 60e9)'
}

test_a_run_says_how_its_locks_were_reached() {
    local dispatch='[.trials[].dispatch] | unique'
    json --plugin="$checkout/docs/examples/example_lock.c" --primitive=futex,example-lock --workers=1 "${brief[@]}"
    holds "$dispatch"' == ["inlined"]'
    json --plugin="$plugins/frozen_examples.so" --primitive=futex,example-lock --workers=1 "${brief[@]}"
    holds "$dispatch"' == ["calls"]'
    json --primitive=futex --workers=1 --set=inlining=on,off --compare=inlining "${brief[@]}"
    holds "$dispatch"' == ["calls", "inlined"]'
}

test_a_librarys_mutex_runs_only_in_threads() {
    local lock
    for lock in nsync abseil tbb; do
        refuses 'thread' --primitive=$lock
        json --primitive=$lock --isolation=thread --workers=3 "${brief[@]}"
        holds '.cells[0].status == "ok"'
    done
}

test_a_coarse_clock_gives_no_verdict_on_waits() {
    LD_PRELOAD=$plugins/coarse_clock.so json --primitive=ttas-isb,futex --workers=1 --metric=p99 \
        --think=1us "${ample[@]}"
    holds '.context.clock.resolution_ns == 4e6 and .cells[0].wait_ns.p99 == null'
    holds '.comparisons[0] | .verdict == "inconclusive" and any(.caveats[]; . == "clock_resolution")'
}

run_tests

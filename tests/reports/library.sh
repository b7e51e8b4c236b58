# shellcheck shell=bash
# What the tests of reports share, on top of the program's.
# shellcheck source-path=SCRIPTDIR
reports=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
. "$reports/../harness/program/library.sh"

# made_up FILE DESCRIPTION [JQ_OPTION...]: see made_up.jq.
made_up() {
    jq -n "${@:3}" "$2" | jq -c -f "$reports/made_up.jq" >"$1"
}

# never_says FILE PATTERN
never_says() {
    ! tr -s '\n ' '  ' <"$1" | grep -E -- "$2" >/dev/null || fail "$1 says: $2"
}

# Each attack would make the file `touched`, if anything ran it.
# shellcheck disable=SC2016
hostile_name='=`touch touched`'\''; system("touch touched") "@x ~0 {/=9 a_b^c} \ </text></svg><script>console.log(1)</script><img src="touched.png"> &lt; id="x" %n'$'\n''!touch touched'$'\xef\xbf\xbf\x1b'

# hostile_run FILE: that name in every place where a result file has text.
hostile_run() {
    # shellcheck disable=SC2016
    made_up "$1" '{
        context: {host: $x, cpu_model: $x, arch: $x, hypervisor: $x, ($x): $x},
        study: {name: $x, title: $x, question: $x, limits: [$x], published: [$x], command: $x,
                parts: [{name: $x, question: $x, ranking: true}, {name: "b", unanswered: $x}]},
        parts: [{name: $x, workload: $x, params: {($x): $x}, workers: [2, 8],
                 speeds: {($x): [1, 2], "~1 <b>&\"`id`": [2, 1]}, measures: {($x): {($x): 2}}}]
    }' --arg x "$hostile_name"
}

# many_locks FILE COUNT
many_locks() {
    # shellcheck disable=SC2016
    made_up "$1" '{parts: [{workers: [1, 2, 8], rounds: 4, noise: 0.05, speeds: ([range($count)
        | {key: "lock-\(.)", value: [9 + . % 3, 2 + . % 5, 1 + . / 2]}] | from_entries)}]}' \
        --argjson count "$2"
}

# Puts the figures of the page in `out` into figure-1.svg and so on.
take_figures() {
    rm -f figure-*.svg
    awk '/<svg/ { n++; on = 1; sub(/.*<svg/, "<svg") }
         on { if (sub(/<\/svg>.*/, "</svg>")) on = 0; print >("figure-" n ".svg") }' out
    [[ -f figure-1.svg ]] || fail "the page has no figure"
}

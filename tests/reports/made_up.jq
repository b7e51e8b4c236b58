# Writes a result file whose true answers are known, from a description such as
#   {parts: [{workers: [2, 8], speeds: {slow: [1, 1], fast: [2, 3]}}]}
# A speed is millions of operations a second, and waits and CPU costs are inverse to it. A part may
# also have: name, confirms, rounds, seconds, noise, workload, params, measures and statuses (both
# by lock), and far_speeds, which hold in the later half of the rounds, under a slower placement.
def plan:
    {part: (.name // ""), compare: "primitive", arguments: ["--made-up"],
     trials: ((.rounds // 8) * (.workers | length) * (.speeds | length))}
    + if .confirms then {confirms} else {} end;

def trials:
    . as $part | (.rounds // 8) as $rounds | (.seconds // 0.025) as $seconds
    | (.speeds | keys_unsorted) as $locks
    | range($rounds) as $round | range(.workers | length) as $column | range($locks | length) as $arm
    | $locks[$arm] as $lock | .workers[$column] as $workers
    | (.far_speeds != null and $round >= $rounds / 2) as $far
    | ((if $far then .far_speeds else .speeds end)[$lock][$column]
       * ((.noise // 0.002) * ($round * (2.1 + $arm) + $column | sin) | exp)) as $speed
    | ($speed * 1e6 * $seconds / $workers | round) as $each
    | {part: (.name // ""), arm: $arm, primitive: $lock, workload: (.workload // "short"),
       workers: $workers, params: (.params // {}), primitive_params: {},
       cell: ($column * ($locks | length) + $arm), round: $round,
       started_s: ($round + $column / 10 + $arm / 100), status: (.statuses[$lock] // "ok"),
       seconds: $seconds, operations: ($each * $workers), worker_operations: [range($workers) | $each],
       sampled_operations: ($each * $workers), cpu_ns: ($seconds * 1e9),
       wait_ns: {p99: (1000 / $speed), max: 90000},
       wait_histogram: "+\(20 + $arm) 9000 +90 900 +60 90 +60 9", delay_instruction: "pause",
       cpus: "0-1", line_transfer_ns: (if $far then [200, 200] else [50, 50] end),
       measures: (.measures[$lock] // {})};

{format: 1, compare: "primitive", metric: (.metric // "throughput"), margin: 0.02,
 context: ({host: "made-up", arch: "x86_64", usable_cpus: 2, kernel: "6.1"} + .context),
 plan: (.parts[0] | plan)} + if .study then {study} else {} end,
(.parts[1:][] | {plan: plan}),
(.parts[] | select(.unreached | not) | trials)

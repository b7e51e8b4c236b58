# From one run for each setting, with spin-park as its baseline, to a line for each and the totals.
def places: . * 100 | round / 100;
def mean: map(log) | add / length | exp | places;
def named($name): first(.cells[] | select(.primitive == $name));

map(.cells as $cells | $cells[0] as $own
    | [.comparisons[] | select(.placement == "all" and .ratio and .contender != "spin-park-static")
       | select($cells[.contender_arm].fairness >= $own.fairness - 0.05)] as $rivals
    | ($rivals | max_by(.ratio)) as $best
    | {setting, rival: $best.contender, ratio: (1 / $best.ratio),
       beaten: any($rivals[]; .verdict == "faster" and .low > 1 / 0.95),
       ceiling: $own.ceiling_share,
       gain: ($own.ops_per_second / named("ttas-isb").ops_per_second),
       tail: ($own.op_p99_ns / ([named("ttas-isb", "futex-spin").op_p99_ns] | min))})
| (.[] | "\(.setting): \(.ratio | places) of \(.rival)\(if .beaten then " (shown)" else "" end), \(
    .gain | places) of ttas-isb, \(.ceiling // 0 | places) of the ceiling, p99 \(.tail | places) times"),
  "over the best rival that is as fair: mean \(map(.ratio) | mean), least \(map(.ratio) | min | places)",
  "below 0.95: \(map(select(.ratio < 0.95)) | length) of \(length), and shown to be in \(map(select(.beaten)) | length)",
  "over ttas-isb: mean \(map(.gain) | mean), least \(map(.gain) | min | places)",
  "of the ceiling: mean \(map(.ceiling | values) | mean)",
  "op-p99 over the better of ttas-isb and futex-spin: most \(map(.tail) | max | places), above 2 in \(map(select(.tail > 2)) | length)"

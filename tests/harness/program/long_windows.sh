#!/bin/bash
# A study with time for it repeats its headline with long windows.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

test_the_headline_is_repeated_with_its_own_settings() {
    cat >mine.study <<'END'
question = What does holding cost?
primitive = ttas-isb
workload = pgss
workers = 1
set = entries=3
hold = 0, 100us
compare = hold
deadline = 60s
END
    exits 0 study mine.study --budget=45s --dir=. --format=json
    holds '[.trials[] | select(.part == "confirm-1")] | all(.seconds >= 2 and .params.entries == 3)
           and (map(.params.hold) | unique) == [0, 100000]'
    says summary.txt 'Long windows'
}

run_tests

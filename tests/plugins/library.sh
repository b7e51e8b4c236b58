# shellcheck shell=bash
# What the tests of plugins and of installing share. BUILD is the build folder, CC its compiler.
# shellcheck source=../harness/program/library.sh
source "$(dirname "${BASH_SOURCE[0]}")/../harness/program/library.sh"

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export checkout plugins=$BUILD/tests/plugins

# examples_work --plugin=FILE...: the example lock and workload behave like built-in ones.
examples_work() {
    exits 0 list --details "$@"
    says out 'example-lock .* yield_after=100 .* example-bank .* accounts=2'
    exits 0 check "$@" --primitive=example-lock
    says out 'exclusion ok'
    exits 0 "$@" "${ample[@]}" --primitive=example-lock,futex --workload=example-bank,short \
        --workers=2 --set=accounts=3 --set=yield_after=7 --output=run.jsonl
    # A report needs no plugin.
    exits 0 report run.jsonl --details
    says out 'example-bank: accounts=3.* one operation is a deposit'
    says out 'units_per_deposit'
    exits 0 report run.jsonl --format=csv
    says out 'example-lock,yield_after=7'
}

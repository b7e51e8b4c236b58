#!/bin/bash
# The rules of docs/architecture.md that can be read off the sources.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/program/library.sh"
root=$(cd "$here/../../.." && pwd)

base='support|process|host'
records="$base|catalog|results|plan"
declare -A may_include=(
    [support]=support [process]='support|process' [host]=$base
    [catalog]="$base|catalog" [results]="$base|catalog|results" [plan]=$records
    [analysis]="$records|analysis" [sources]="$records|sources"
    [run]="$records|analysis|run" [report]="$records|analysis|report"
    [check]="$records|check" [study]="$records|analysis|sources|run|report|study"
    [doctor]="$records|analysis|report|doctor" [cli]='[a-z]+'
)

# outside PATTERN ALLOWED-PATHS: lines that match in any other file of the harness.
outside() {
    grep -rnE --include='*.[ch]' -- "$1" harness | grep -vE "^harness/($2)"
}

# breaches TREE: prints every line that breaks a rule.
breaches() (
    set +eE
    trap - ERR
    cd "$1" || exit
    local folder name
    for folder in harness/*/; do
        name=$(basename "$folder")
        grep -rn --include='*.[ch]' '#include "harness/' "$folder" |
            grep -vE "\"harness/(${may_include[$name]:-nothing})/"
    done
    for folder in harness/sources/*/; do
        grep -rn '#include "harness/sources/' "$folder" |
            grep -vE "\"($folder|harness/sources/workers/(workers|member/member)\.h)"
    done
    grep -rn '#include "harness/' primitives workloads
    grep -rn '#include "workloads/' primitives
    outside '\bjson_t\b|<jansson\.h>' 'results/|report/export/json_'
    outside '\b(fork|waitpid|popen|system|posix_spawnp?|signalfd)\(' 'process/'
    true
)

test_the_tree_keeps_to_its_layers() {
    breaches "$root" >out
    [[ ! -s out ]] || fail "against docs/architecture.md:"
}

test_each_kind_of_breach_is_noticed() {
    cp -r "$root"/{harness,primitives,workloads} .
    echo '#include "harness/sources/postgres/cluster.h"' >harness/plan/a.c
    echo '#include "harness/sources/table.h"' >harness/run/b.c
    echo '#include "harness/sources/workers/children.h"' >harness/sources/postgres/c.c
    echo '#include "harness/support/error.h"' >primitives/d.c
    echo 'json_t *cells;' >harness/analysis/e.c
    echo 'pid = fork();' >harness/check/f.c
    breaches . >out
    [[ $(grep -cE '/[a-f]\.c:1:' out) == 6 ]] || fail "not all six were noticed"
}

run_tests

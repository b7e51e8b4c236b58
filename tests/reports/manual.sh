#!/bin/bash
# The commands in the manual and in the help, as they are written there, and the manual's links.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"
checkout=$(cd "$reports/../.." && pwd)

# The files and programs that the examples name. A server's source is only planned for, never built.
provide_files() {
    local name
    mkdir -p bin postgres/src/include/storage fleet/host
    touch postgres/{configure,src/include/storage/s_lock.h} {a,b,my,mine,slow}.patch
    for name in old new stock patched 15 18; do
        mkdir -p $name/bin
        ln -s "$(command -v pg_config)" $name/bin/
    done
    ln -s old/bin A && ln -s new/bin B
    for name in server bin/pigz bin/sysbench; do cp /bin/true $name; done
    for name in example_lock my_lock lock old; do cp "$checkout/docs/examples/example_lock.c" $name.c; done
    for name in run old-kernel new-kernel fleet/host/run; do cp "$checkout/docs/example-report/run.jsonl" $name.jsonl; done
    PATH=$PWD/bin:$PATH
}

# Models run, briefly. What would take long is planned instead.
briefly() {
    case " $* " in
    *' report '* | *' list '* | ' check '* | *' profile '* | *' doctor '* | *' --print '* | *' --dry-run '*) harness "$@" ;;
    *' --resume='*--budget*) harness "$@" --budget=100ms ;;
    *' --resume='*) harness "$@" ;;
    *' study '* | *' -- '* | *--budget* | *--runs* | *pgbench* | *backend*) harness --dry-run "$@" ;;
    *) harness --runs=1 --duration=1ms --overwrite "$@" ;;
    esac
}

# Standard input has the text. A backslash or a pipe continues a command.
run_examples() {
    local example count=0
    while read -r example; do
        (set -o pipefail && eval "briefly $example") >out 2>err </dev/null || fail "in: harness $example"
        count=$((count + 1))
    done < <(sed -E ':more; /[\\|]$/ { N; s/\\?\n//; b more }' | sed -nE 's,^( {2}|\$ )?(harness|\./dev run) +,,p')
    ((count >= $1)) || fail "only $count examples were found"
}

test_the_examples_of_each_page() {
    local page
    for page in "$checkout"/README.md "$checkout"/docs/*.md; do
        mkdir "${page##*/}"
        (cd "${page##*/}" && provide_files && sed -nE '/^.{3}(sh|console)$/,/^.{3}$/p' "$page" |
            run_examples "$(grep -cE '^(\$ )?harness ' "$page" || true)")
    done
}

test_the_examples_of_the_help() {
    local command
    provide_files
    harness --primitive=futex,mcs --workers=1 "${brief[@]}" --output=run.jsonl --overwrite >out
    for command in list report study check profile run; do harness $command --help; done >help.txt
    run_examples 14 <help.txt
}

test_every_link_leads_somewhere() {
    local page link file anchor
    for page in "$checkout"/README.md "$checkout"/docs/*.md; do
        while read -r link; do
            IFS='#' read -r file anchor <<<"$link"
            file=${page%/*}/${file:-${page##*/}}
            [[ -e $file ]] || fail "$page: there is no $link"
            [[ -z $anchor ]] || sed -nE 's/^#+ //p' "$file" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' |
                grep -x -- "$anchor" >/dev/null || fail "$page: there is no $link"
        done < <(grep -oE '\]\([^):]+\)' "$page" | tr -d '])(')
    done
}

run_tests

#!/bin/bash
# The page, its figures, and the folder of a study.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

test_every_kind_of_plot_is_drawn_and_ids_never_clash() {
    exits 0 report "$fixture" --format=html
    take_figures
    says out '01-ratios.*02-heat-map.*03-scaling.*04-tails.*05-tradeoffs.*06-timeline'
    grep -oE " id=['\"][^'\"]+" out | cut -c 6- | sort >ids
    [[ -z $(uniq -d ids) ]] || fail "an id is repeated"
    grep -oE "(href=['\"]|url\()#[^'\")]+" out | cut -d '#' -f 2 | sort -u >references
    [[ -s references && -z $(comm -13 ids references) ]] || fail "a reference leads nowhere"
}

# style_of FILE NAME: the marker of that name in the legend.
style_of() {
    sed "1,/>$2</d" "$1" | grep -m 1 '<use' | sed -E "s/.*(gpPt[0-9]+).*(color=.*)/\1 \2/"
}

test_twenty_locks_each_keep_a_style_of_their_own() {
    local lock file
    many_locks run.jsonl 20
    exits 0 report run.jsonl --format=html
    take_figures
    says out 'workers &gt; CPUs'
    for lock in lock-{0..19}; do
        grep -l ">$lock<" figure-*.svg | grep -vx figure-1.svg | while read -r file; do
            echo "$lock $(style_of "$file" "$lock")"
        done
    done >styles
    [[ $(wc -l <styles) == 79 ]] || fail "a lock is missing from a legend"
    [[ $(sort -u styles | wc -l) == 20 ]] || fail "a lock changes its style"
    [[ $(cut -d ' ' -f 2- styles | sort -u | wc -l) == 20 ]] || fail "two locks share a style"
}

test_hostile_names_stay_text() {
    hostile_run run.jsonl
    exits 0 report run.jsonl --format=html
    take_figures
    [[ -f figure-6.svg && ! -e touched ]] || fail "a figure is missing, or a name was run"
    never_says out '<script|<img|<b>'
    # shellcheck disable=SC2016
    grep -qF '>~1 &lt;b&gt;&amp;&#34;`id`<' figure-3.svg || fail "a name was altered"
    exits 0 report run.jsonl --format=markdown
    sed -E '/^`{3}/,/^.{3}$/d' out >prose
    never_says prose '[^\\]<(script|img)'
    exits 0 report run.jsonl run.jsonl --format=csv
    never_says out ',"?=`'
    says out ",\"'=\`touch"
    cp run.jsonl '<script>.jsonl'
    exits 0 report run.jsonl '<script>.jsonl' --format=html
    take_figures
    never_says out '<script|<img|<b>'
    [[ ! -e touched ]] || fail "a name was run"
}

test_a_kept_script_draws_its_pdf_from_its_data() {
    exits 0 report "$fixture" --dir='a `touch touched` "folder"' --figure-size=8.5cm
    cd a*folder*/figures
    local svg
    for svg in *.svg; do
        says "$svg" 'width="321"'
        head -c 5 "${svg%.svg}.pdf" | grep -q '%PDF' || fail "$svg has no PDF"
    done
    json report "$fixture"
    holds --rawfile csv 01-ratios.csv '[.comparisons[] | select(.placement == "all") | .ratio] | sort
        == ($csv | split("\n")[1:-1] | map(split(",")[1] | tonumber) | sort)'
    rm 01-ratios.pdf
    gnuplot 01-ratios.gp
    [[ -s 01-ratios.pdf && ! -e ../../touched ]]
    refuses 'goes with --dir' report "$fixture" --figure-size=3.3in
    refuses 'not a size' report "$fixture" --dir=d --figure-size=wide
    refuses 'limits are 3x2in' report "$fixture" --dir=d --figure-size=3.3x2.4
}

test_hostile_names_stay_text_in_kept_scripts() {
    hostile_run run.jsonl
    exits 0 report run.jsonl --dir=made
    [[ ! -s err && -s made/figures/06-timeline.pdf ]] || fail "a script failed"
    [[ -z $(find . -name 'touched*') ]] || fail "a name was run"
    ! grep '[`@]' made/figures/*.gp || fail "a script could run a name"
    ! grep -E '(^|,)"?=' made/figures/*.csv || fail "a name is a formula"
}

test_a_report_takes_another_baseline_and_fewer_locks() {
    made_up run.jsonl '{parts: [{workers: [2], speeds: {a: [1], b: [2], c: [8]}}]}'
    local rows='[.comparisons[] | [.baseline, .contender, (.ratio * 8 | round) / 8]]'
    json report run.jsonl --baseline=B
    holds "$rows"' == [["b", "a", 0.5], ["b", "c", 4]]'
    json report run.jsonl --primitive=c,b
    holds "$rows"' == [["c", "b", 0.25]] and (.cells | length) == 2'
    exits 0 report run.jsonl --primitive=b,c --baseline=c
    says out 'Chosen after the run: 2 of its 3 locks, and the baseline'
    refuses "unknown arm 'a'; choose from b, c" report run.jsonl --primitive=b,c --baseline=a
    refuses "unknown lock 'futex'" report run.jsonl --primitive=futex
    exits 0 --primitive=futex --workers=1 --hold=0,1us --compare=hold "${brief[@]}" --output=held.jsonl
    json report held.jsonl --baseline=1000ns
    holds '.comparisons[0] | .baseline == 1000 and .contender == 0'
}

test_extreme_figures_are_still_drawn() {
    made_up run.jsonl '{parts: [{workers: [1, 9999], rounds: 1, speeds: {a: [1e9, 1e-12], b: [1e-4, 1]}}]}'
    exits 0 report run.jsonl --format=html
    take_figures
    never_says out 'figures are missing|[ ,(]-?(nan|inf)[ ,)<]'
}

test_without_gnuplot_the_tables_remain() {
    mkdir bin
    ln -s "$(command -v "${program[0]}")" bin/program
    PATH=$PWD/bin bin/program "${program[@]:1}" report "$fixture" --format=html >out
    says out '<table>.*The figures are missing \(gnuplot .*<h2[^>]*>Verdicts'
    never_says out '<svg'
    printf '#!/bin/sh\necho out of ink >&2\nexit 1\n' >bin/gnuplot
    chmod +x bin/gnuplot
    PATH=$PWD/bin:$PATH exits 0 report "$fixture" --format=html
    says out 'gnuplot failed: out of ink'
}

test_a_live_run_gives_the_page_of_its_file() {
    exits 0 --primitive=ttas-isb,futex --workers=2 "${brief[@]}" --format=html --output=run.jsonl
    mv out live
    exits 0 report run.jsonl --format=html
    says out '<svg'
    cmp live out
}

test_a_study_fills_its_folder() {
    printf '%s\n' 'title = Two' 'question = Which?' '[only]' 'question = Here?' \
        'primitive = ttas-isb, futex' 'workers = 2' 'deadline = 60s' >two.study
    mkdir -p made/figures
    touch made/figures/{77-stale,mine}.svg
    exits 0 study two.study --budget=2s --dir=made
    cmp out made/summary.txt
    says out 'The question: Which\?.* CPUs, .*harness study .*two\.study'
    ! grep -n '.\{79\}' out || fail "wider than 78 columns"
    rm made/figures/mine.svg
    diff <(grep -o 'figures/[^)]*' made/report.md) <(cd made && ls figures/*.svg)
    exits 0 report made/run.jsonl --format=html
    cmp out made/report.html
    rm made/report.md
    mkdir made/report.md
    exits 1 study two.study --budget=1s --dir=made --overwrite
    says err 'cannot write made/report.md'
}

run_tests

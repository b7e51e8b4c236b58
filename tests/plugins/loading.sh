# shellcheck shell=bash
# --plugin as a user meets it. The plugins here are built against the first release's headers.
# shellcheck source=library.sh
source "$(dirname "$0")/library.sh"

examples=--plugin=$plugins/frozen_examples.so

test_a_study_can_use_a_plugin() {
    printf '%s\n' 'title = Mine' 'question = Is it faster?' '[only]' 'question = Is it?' \
        'primitive = futex, example-lock' 'workload = example-bank' 'workers = 1' >mine.study
    exits 0 study mine.study "$examples" --budget=1s --dir=results
    says out 'example-lock'
}

test_the_example_workload_notices_a_missing_lock() {
    exits 3 "$examples" "${ample[@]}" --primitive=none --workload=example-bank --workers=4 \
        --set=accounts=1 --hold=20us
    says out 'was deposited, but the accounts hold'
}

test_check_rejects_a_broken_lock() {
    exits 3 check --plugin="$plugins/broken_lock.so" --primitive=impatient
    says out 'exclusion FAILED'
}

test_a_bare_name_means_this_folder_and_twice_is_harmless() {
    cp "$plugins/frozen_examples.so" mine.so
    exits 0 list --names=primitives --plugin=mine.so --plugin="$PWD/mine.so"
    [[ $(grep -c example-lock out) == 1 ]]
    refuses 'libm.so.6: cannot open' list --plugin=libm.so.6
}

test_unusable_files_are_refused() {
    cp "$plugins/frozen_examples.so" copy.so
    refuses "copy.so: primitive 'example-lock': there is already" list "$examples" --plugin=copy.so
    refuses 'no descriptors' list --plugin="$plugins/blank.so"
    refuses 'absent.so.*No such file' list --plugin=absent.so
    refuses 'needs a file name' list --plugin=
    cp "$checkout/docs/examples/example_lock.c" text.so
    refuses 'cannot load a plugin: .*text.so' list --plugin=text.so
}

run_tests

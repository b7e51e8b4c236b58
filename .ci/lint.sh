#!/usr/bin/env bash
# Usage: lint.sh BUILD-FOLDER. Runs every linter on every source, and fails if any has a complaint.
set -uo pipefail

build=$(readlink -f "$1")
cd "$(dirname "$0")/.." || exit
folders=(.ci docs harness primitives tests workloads)
status=0

sources() {
    find "${folders[@]}" -type f "$@" -print0
}

scripts() {
    {
        sources \( -name '*.sh' -o -name '*.bash' \)
        grep -rlIZE '^#!.*[/ ](ba)?sh$' dev "${folders[@]}" --exclude='*.md' --exclude='*.[ch]'
    } | sort -zu
}

# The analyser's default budget of paths for each function would take most of CI's time. The sed
# drops clang-tidy's count of the warnings that it has suppressed in system headers.
tidy() {
    xargs -0 -r -P "$(nproc)" -I {} clang-tidy --quiet \
        --extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=20000} {} "$@" 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

sources \( -name '*.[ch]' -o -name '*.cc' \) | xargs -0 clang-format --dry-run --Werror || status=1
scripts | xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR || status=1
sources \( -name '*.c' -o -name '*.cc' \) ! -path 'primitives/arch/*' | tidy -p "$build" || status=1
for folder in primitives/arch/*/; do
    target=$(basename "$folder")-linux-gnu
    sources -name '*.c' -path "$folder*" |
        tidy -- --target="$target" -isystem "/usr/$target/include" -std=gnu11 -D_GNU_SOURCE \
            -I. -I"$folder" || status=1
done
exit "$status"

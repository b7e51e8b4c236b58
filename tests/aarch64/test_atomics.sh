#!/usr/bin/env bash
# The locks hold the kind of atomic instruction that LOCKBENCH_ATOMICS asked for and no other, and
# a run records the choice.
# Usage: test_atomics.sh outline|lse|llsc OBJDUMP LIBRARY HARNESS-COMMAND...
set -euo pipefail

asked=$1 objdump=$2 library=$3
shift 3

declare -A instructions=(
    [outline]='__aarch64_(cas|swp|ld(add|clr|set|eor))'
    [lse]='\s(cas|swp|ld(add|clr|set|eor))a?l?[bh]?\s'
    [llsc]='\sstl?xr[bh]?\s'
)
declare -A flags=([outline]=' -moutline-atomics' [lse]='+lse' [llsc]='armv8-a -mno-outline-atomics')

# Concurrency Kit's locks bring their own assembly, which no compiler flag changes.
code=$("$objdump" -dr "$library" | awk '/file format/ { ours = $1 !~ /^ck/ } ours')
record=$("$@" --primitive=ttas-isb --workers=1 --runs=1 --format=json)

status=0
for kind in "${!instructions[@]}"; do
    expected=no used=no recorded=no
    [[ $kind != "$asked" ]] || expected=yes
    ! grep -qE "${instructions[$kind]}" <<<"$code" || used=yes
    [[ $record != *"${flags[$kind]}"* ]] || recorded=yes
    echo "$kind: asked for: $expected, in the code: $used, in the record: $recorded"
    [[ $used == "$expected" && $recorded == "$expected" ]] || status=1
done
exit "$status"

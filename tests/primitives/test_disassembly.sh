#!/bin/sh
# That each spinlock variant was compiled to the instructions that its name promises.
# Usage: test_disassembly.sh OBJDUMP PROGRAM ARCHITECTURE
set -eu

listing=$("$1" -d --no-show-raw-insn "$2")
status=0

# expect FUNCTION PATTERN: see instructions.awk for what the pattern is matched against.
expect() {
    found=$(printf '%s\n' "$listing" | awk -v name="$1" -f "$(dirname "$0")/instructions.awk")
    if printf '%s\n' "$found" | grep -Eqx "$2"; then
        echo "ok      $1: $found"
    else
        echo "FAILED  $1: $found, expected $2"
        status=1
    fi
}

# The first attempt is always a blind exchange without a delay.
variant() {
    expect "$1_acquire" "none tas"
    expect "$1_wait" "$2 $3"
    expect "$1_tuned_wait" "$2 $3"
}

if [ "$3" = aarch64 ]; then
    delay=isb
    variant ttas_yield yield ttas
    variant ttas_sb sb ttas
    variant ttas_wfe wfe armed
else
    delay=pause
    variant ttas_lfence lfence ttas
fi
variant tas_isb $delay tas
variant tas_nodelay none tas
variant ttas_isb $delay ttas
variant ttas_nodelay none ttas
expect ttas_backoff_wait "$delay ttas"

# The controls in miswired_waits.c: none of these may pass for ttas-isb.
expect wait_with_two_delays "[a-z]+\+[a-z]+ ttas"
expect wait_with_delay_compiled_out "none ttas"
expect wait_reading_once "$delay mixed"
expect wait_reading_another_word "$delay tas"
expect wait_without_exchange "$delay nothing"
expect no_such_function missing

exit $status

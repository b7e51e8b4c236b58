#!/usr/bin/env bash
# Usage: plugin_build.sh PRIMITIVE.H WORKLOAD.H COMMAND...: the first two are the headers' text.
# Runs the command with those headers on the compiler's path. The harness carries this file.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch"/{primitives,workloads}
printf '%s' "$1" >"$scratch/primitives/primitive.h"
printf '%s' "$2" >"$scratch/workloads/workload.h"
export LC_ALL=C CPATH=$scratch${CPATH:+:$CPATH}

# compile BINARY SOURCE COMPILER FLAG...: prints the compiler's version and the source's hash.
compile() {
    # Any library among the flags has to follow the source.
    "$3" "$2" "${@:4}" -shared -fPIC -o "$scratch/plugin.so"
    cat "$scratch/plugin.so" >"$1"
    "$3" --version | sed -n 1p
    "${@:3}" -w -E -P -fmacro-prefix-map="${2%/*}"= "$2" | sha256sum | cut -c 1-64
}

"${@:3}"

#!/bin/sh
# Searches every state of a model with Spin.
# Usage: check_model.sh MODEL.pml                    no property may be violated
#        check_model.sh MODEL.pml DEFECT PROPERTY    with DEFECT defined, PROPERTY must be
set -eu

model=$(realpath "$1")
defect=${2:-}
case ${3:-none} in
none) verdict='errors: 0$' ;;
exclusion) verdict='^pan:1: assertion violated .*ers_inside' ;;
order) verdict='^pan:1: assertion violated .*overtaken' ;;
progress) verdict='^pan:1: invalid end state' ;;
*)
    echo "unknown property '$3': choose exclusion, order or progress" >&2
    exit 2
    ;;
esac

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# A defect is found sooner than an optimiser would finish.
optimisation=-O1
[ -z "$defect" ] || optimisation=-O0

# A worker that enters beside the holder may well have overtaken somebody first.
ignored=
[ "${3:-}" != exclusion ] || ignored=-DIGNORE_ORDER

spin ${defect:+"-D$defect"} $ignored -a "$model"
cc -w $optimisation -DSAFETY -DBFS -DMEMLIM=2048 -o pan pan.c
./pan -n | tee report

grep -q "$verdict" report
# Spin also reports no errors when it has run out of depth or memory.
[ -n "$defect" ] || ! grep -Eq 'not completed|too small|out of memory|MEMLIM' report

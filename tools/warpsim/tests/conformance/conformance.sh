#!/bin/sh
# Compares warpsim with a real GPU. Run it from the repository's root.
#
#   conformance.sh build                    builds the programs with nvcc
#   conformance.sh record SIZE DIR          runs them on the GPU; SIZE is small, large or values
#   conformance.sh compare DIR [PROGRAM...] runs them in warpsim against the recording in DIR
set -eu

here=tools/warpsim/tests/conformance
built=${BUILD:-build}/conformance
programs="instructions intrinsics halves collectives language tensor"

# Writes the cases that warpsim's tables call for into the folder $1.
generate() {
    ${CC:-cc} -std=gnu11 -D_GNU_SOURCE -Itools "$here/generate.c" tools/warpsim/core/isa/*.c -lm -o "$1/generate"
    "$1/generate" >"$1/generated_cases.h"
}

build() {
    mkdir -p "$built"
    generate "$built"
    echo "$programs" | tr ' ' '\n' |
        xargs -P "$(nproc)" -I{} "${NVCC:-nvcc}" -std=c++17 -arch=sm_90 -I"$built" "$here/{}.cu" -o "$built/{}"
}

record() {
    case $1 in
    small) arguments="record 1 1536 64" ;;
    large) arguments="record 2 65536 4096" ;;
    values) arguments="record-values 3 2048 2048" ;;
    *) usage ;;
    esac
    mkdir -p "$2"
    for program in $programs; do
        # shellcheck disable=SC2086 # The arguments are meant to split.
        timeout 120 "$built/$program" $arguments >"$2/$program.txt"
    done
}

compare() {
    recording=$1
    shift
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    status=0
    chosen=${*:-$programs}
    for program in $chosen; do
        if [ "$program" = instructions ]; then
            generate "$scratch"
        fi
        printf '%s:\n' "$program"
        # shellcheck disable=SC2086 # The options are meant to split.
        "${WARPSIM:-build/bin/warpsim}" ${WARPSIM_OPTIONS:-} -I"$scratch" "$here/$program.cu" -- \
            compare "$recording/$program.txt" || status=$?
    done
    return "$status"
}

usage() {
    sed -n 's/^#   /usage: /p' "$0" >&2
    exit 2
}

case ${1:-}:$# in
build:1) build ;;
record:3) record "$2" "$3" ;;
compare:1) usage ;;
compare:*) shift && compare "$@" ;;
*) usage ;;
esac

#!/bin/sh
# Runs the probes on a GPU or in warpsim. Run it from the repository's root.
#
#   probes.sh build [PROBE...]        builds them with nvcc
#   probes.sh record DIR [PROBE...]   runs them on the GPU, and keeps their output in DIR
#   probes.sh compare DIR [PROBE...]  runs them in warpsim, and shows where DIR differs
set -eu

here=tools/warpsim/tests/probes
built=${BUILD:-build}/probes

options() {
    case $1 in
    cublas) echo -lcublas -lcublasLt ;;
    fft_rand) echo -lcufft -lcurand ;;
    cusparse) echo -lcusparse ;;
    driver) echo -rdc=true -lcuda -lnvrtc ;;
    *) echo -lcuda ;;
    esac
}

# Runs the command once for each scenario of the probe $1, so that a fault spoils no other.
# The libraries' own complaints are left out.
transcribe() {
    sources="$here/$1.cu $(sed -n "s|^#include \"\(parts/.*\)\"|$here/\1|p" "$here/$1.cu")"
    shift
    # shellcheck disable=SC2086 # The paths are meant to split.
    sed -n 's/^SCENARIO(\([a-z0-9_]*\)).*/\1/p' $sources | while read -r scenario; do
        echo "== $scenario"
        { timeout 300 "$@" "$scenario" </dev/null || echo "status $?"; } |
            sed '/^ *\*\* On entry to /d; /^ok$/d'
    done
}

# shellcheck disable=SC2046 # The options are meant to split.
build() {
    mkdir -p "$built"
    nvml=
    if [ "$1" = driver ] && "${NVCC:-nvcc}" -E -x c -include nvml.h /dev/null >/dev/null 2>&1; then
        nvml=-lnvidia-ml
    fi
    "${NVCC:-nvcc}" -std=c++17 -gencode arch=compute_90a,code=sm_90a -cudart shared \
        "$here/$1.cu" -o "$built/$1" $(options "$1") $nvml
}

record() {
    mkdir -p "$recording"
    transcribe "$1" "$built/$1" >"$recording/$1.txt"
}

# shellcheck disable=SC2046 # The options are meant to split.
compare() {
    warpsim=${WARPSIM:-build/bin/warpsim}
    "$warpsim" -arch=sm_90a --build "$scratch/$1" "$here/$1.cu" $(options "$1")
    transcribe "$1" "$warpsim" --run "$scratch/$1" -- 2>"$scratch/reports" >"$scratch/$1.txt"
    diff "$recording/$1.txt" "$scratch/$1.txt" | sed -n '/^[<>]/p' | sort >"$scratch/found"
    sed -n "/^== $1\$/,/^== /{/^[<>]/p;}" "$here/differences.txt" | sort >"$scratch/known"
    if cmp -s "$scratch/known" "$scratch/found"; then
        echo "$1: as recorded, but for $(grep -c '^<' "$scratch/known") known differences"
    else
        comm -13 "$scratch/known" "$scratch/found"
        comm -23 "$scratch/known" "$scratch/found" | sed 's/^/no longer: /'
        cat "$scratch/reports"
        status=1
    fi
}

usage() {
    sed -n 's/^#   /usage: /p' "$0" >&2
    exit 2
}

action=${1:-}
case $action:$# in
record:1 | compare:1) usage ;;
record:* | compare:*) recording=$2 && shift 2 ;;
build:*) shift ;;
*) usage ;;
esac
[ $# -gt 0 ] || set -- "$here"/*.cu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
status=0
for probe; do
    probe=$(basename "$probe" .cu)
    case $action in
    build) build "$probe" ;;
    record) record "$probe" ;;
    compare) compare "$probe" ;;
    esac
done
exit "$status"

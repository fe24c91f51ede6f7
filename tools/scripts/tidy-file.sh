#!/bin/sh
# Runs clang-tidy on one file, and for C the compiler's warnings too. CUDA is read with warpsim's
# headers, so a file that needs NVIDIA's own, a generated one or nvcc's tolerance is left to nvcc.
#
# A file that passes leaves a record in $LINT_CACHE, named by a hash of its text, the settings and
# the tools. The record lists the hash of each header that was read, and stands while those hold.
# A caller with many files runs tidy-aids.sh itself, and passes what that prints in $LINT_TOOLS.
set -eu

file=$1
cache=${LINT_CACHE:-build/lint-cache}
# The analyser follows a function's paths until it has made this many states. It tries unvisited
# code first, so its own default of 225000 takes many times as long and reaches hardly any more.
states=${LINT_STATES:-10000}
aids=build/lint-aids
checks=
folder=$(dirname "$file")
set -- -I. -Itools -Iinclude -I"$folder" -I"$folder/.." -Itests/harness/worker -Itests/bench
case $file in
*.c)
    set -- "$@" -isystem tools/warpsim/include -std=gnu11 -D_GNU_SOURCE -DPROBLEM_HEADER=clamp_problem.h -Itools/authoring/template -Itools/authoring/template/checks -DVERSION='""' -DINTERFACE_STAMP='""' -DMODEL_STAMP='""'
    ;;
*)
    if grep -Eq 'cudaIpc|cudaStreamFireAndForget|^#include (<(cub/|thrust/|cublas|cudnn|cufft|cupti|curand|cusparse|cutlass/|nccl|nvrtc|cuda\.h|stb/)|".*/bench.cu"|"peer_(blas|dnn)|"generated_|"tolerated\.h)' "$file"; then
        exit 0
    fi
    # An exercise leaves things unused for the learner to use.
    if [ -e "$folder/solutions/$(basename "$file")" ]; then
        checks='-misc-unused-*,-clang-analyzer-deadcode.*'
    fi
    ;;
esac

tools=${LINT_TOOLS:-$(tools/scripts/tidy-aids.sh "$aids")}
key=$({ echo "$file $checks $states $tools" && cat "$file"; } | sha256sum)
record=$cache/${key%% *}
if sha256sum --check --status --strict "$record" 2>/dev/null; then
    exit 0
fi

[ -d "$cache" ] || mkdir -p "$cache"
scratch=$(mktemp -d "$cache/new.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
touch "$scratch/began"
precompiled=/dev/null
case $file in
*.c) "${CC:-cc}" -fsyntax-only -Wall -Wextra -Wno-missing-field-initializers -Werror "$@" "$file" ;;
*)
    # shellcheck disable=SC2046 # The flags are meant to split.
    set -- "$@" $(cat "$aids/cuda.flags") -include-pch "$aids/cuda.pch"
    precompiled=$aids/cuda.read
    ;;
esac
report=$(clang-tidy-14 --load="$aids/scope.so" --quiet --checks="$checks" "$file" -- "$@" -H \
    -Xclang -analyzer-config -Xclang "max-nodes=$states" 2>&1) || {
    printf '%s\n' "$report" | grep -v '^\.\.* '
    exit 1
}

# -H printed each header after some dots. Relative paths let checkouts share a cache.
{
    echo "$file"
    cat "$precompiled"
    printf '%s\n' "$report" | sed -n 's/^\.\.* //p'
} | sort -u | xargs -d '\n' realpath --relative-base=. >"$scratch/read"
xargs -d '\n' sha256sum <"$scratch/read" >"$scratch/record"
# A file that was saved meanwhile may not be the one that passed.
if [ "$(xargs -d '\n' ls -td "$scratch/began" <"$scratch/read" | sed -n 1p)" = "$scratch/began" ]; then
    mv "$scratch/record" "$record"
fi

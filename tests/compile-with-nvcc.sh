#!/bin/sh
# Compiles every .cu file with nvcc. Where there is no toolkit, NVIDIA's own Python packages supply
# one under build/; they hold no driver, and of the libraries only cuBLAS.
set -eu

tutor=$1
has_libraries=true
if ! command -v "${NVCC:-nvcc}" >/dev/null; then
    has_libraries=false
    toolkit=build/cuda-venv
    tools/scripts/venv.sh "$toolkit" tools/nvcc-requirements.txt
    for library in "$toolkit"/lib/python*/site-packages/nvidia/cu13/lib/lib*.so.*; do
        [ -e "${library%%.so.*}.so" ] || ln -sf "$(basename "$library")" "${library%%.so.*}.so"
    done
    home=$(echo "$PWD/$toolkit"/lib/python*/site-packages/nvidia/cu13)
    export NVCC="$home/bin/nvcc" LIBRARY_PATH="$home/lib"
fi
tools/scripts/setup.sh examples

# C++17's special functions take a quarter of each compilation, and nothing here calls them.
export NVCC_APPEND_FLAGS="${NVCC_APPEND_FLAGS:-} -D_GLIBCXX_BITS_SPECFUN_H"
# The compilers meet fewer page faults in a heap of huge pages.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216

# A folder named sim_only holds what nvcc rightly refuses. --extended-lambda doubles the time that a
# small file takes, so only one that fails without it is given it.
compile_tests() {
    # shellcheck disable=SC2016 # The inner shell expands its arguments.
    find tests tools/*/tests tools/calibrate tutorial19/chat -name '*.cu' ! -path 'tests/bench/*' \
        ! -path '*/conformance/*' ! -path '*/probes/*' ! -path '*/sim_only/*' -print0 |
        xargs -0 -r -n 1 -P "$(nproc)" sh -c '"$@" >/dev/null 2>&1 || "$@" --extended-lambda' sh \
            "${NVCC:-nvcc}" -std=c++17 -arch=sm_80 -w -dc --expt-relaxed-constexpr -Iinclude -Itutorial19 -o /dev/null
}

# The probes make doubtful calls on purpose, so their warnings are shown only beside an error.
build_probes() {
    if ! $has_libraries; then
        echo "warpsim's probes are not built. They need the whole toolkit."
    elif ! log=$(tools/warpsim/tests/probes/probes.sh build 2>&1); then
        echo "$log" >&2
        return 1
    fi
}

# None of this is run on a GPU, so its device code need not be fast. For the same reason it must not
# take the place of the programs that make recordings there.
build_all_but_steps() {
    # The option came with CUDA 12.9.
    if "${NVCC:-nvcc}" --help | grep -q -e --Ofast-compile; then
        NVCC_APPEND_FLAGS="$NVCC_APPEND_FLAGS --Ofast-compile=max"
    fi
    export BUILD="$scratch"
    tools/warpsim/tests/conformance/conformance.sh build
    build_probes
    compile_tests
    tests/programs.sh "$(dirname "$tutor")/warpsim"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
build_all_but_steps &
others=$!
status=0
"$tutor" compile || status=$?
wait "$others"
[ "$status" = 0 ] || exit "$status"
echo "Every .cu file compiles with nvcc, but for any that is named above as not built."

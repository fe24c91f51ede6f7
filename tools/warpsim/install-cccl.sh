#!/bin/sh
# Prints the folder of CCCL's headers (Thrust, CUB and libcu++). If none of the given folders has
# them, it first installs NVIDIA's own package in the first one that can be written.
# Usage: install-cccl.sh FOLDER...
set -eu

version=13.0.85 # CCCL 3.0, as in CUDA 13.0.
x86_64=e0da7ad981f3a8aff08241b5bfc1af868742a63e2762f53a5171c492ef242649
aarch64=6f0203e29fed809ee2b7fe9b1344df66ecab990c37d6a2e0e189b26d6c97ed7c

# nvcc lets a __shared__ variable have a destructor, which it never runs. clang does not.
allow_shared_barriers() {
    header=$1/cuda/__barrier/barrier_block_scope.h
    if [ -w "$header" ] && grep -q '~barrier()$' "$header"; then
        sed -i 's/~barrier()$/~barrier() = default; _CCCL_HOST_DEVICE void __invalidate()/' "$header"
    fi
}

# With its support for halves off, CUB takes every type for one that it can reduce in pairs, and
# then fails an assertion. The folder's new time stamp retires its precompiled headers.
reduce_floats_singly() {
    header=$1/cub/thread/thread_reduce.cuh
    if [ -w "$header" ] && ! grep -q '^&& false$' "$header"; then
        sed -i 's/^ *&& is_same<T, __nv_bfloat16>::value$/&\n#else\n\&\& false/' "$header"
        touch "$1"
    fi
}

edit() {
    allow_shared_barriers "$1"
    reduce_floats_singly "$1"
}

for folder; do
    if [ -d "$folder/cccl-$version" ]; then
        edit "$folder/cccl-$version"
        echo "$folder/cccl-$version"
        exit 0
    fi
done

for folder; do
    draft=$(mkdir -p "$folder" 2>/dev/null && mktemp -d "$folder/cccl-draft.XXXXXX" 2>/dev/null) || continue
    trap 'rm -rf "$draft"' EXIT
    echo "nvidia-cuda-cccl==$version --hash=sha256:$x86_64 --hash=sha256:$aarch64" >"$draft/requirements"
    if ! log=$(python3 -m pip install --quiet --retries 1 --no-deps --no-compile --target "$draft" -r "$draft/requirements" 2>&1); then
        printf '%s\n' "$log" >&2
        break
    fi
    edit "$draft/nvidia/cu13/include/cccl"
    # Another run may have finished first.
    mv -T "$draft/nvidia/cu13/include/cccl" "$folder/cccl-$version" 2>/dev/null || [ -d "$folder/cccl-$version" ]
    echo "$folder/cccl-$version"
    exit 0
done
echo "warpsim: Thrust, CUB and libcu++ could not be installed. That needs a network, a folder that can be written, and pip:" >&2
echo "    sudo apt-get install python3-pip" >&2
exit 1

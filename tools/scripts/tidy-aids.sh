#!/bin/sh
# Makes what spares clang-tidy the system's headers, unless it is there and current:
#
#   FOLDER/scope.so      the plugin of tidy-scope.cpp
#   FOLDER/cuda.pch      warpsim's cuda_runtime.h, precompiled with the flags in FOLDER/cuda.flags
#   FOLDER/cuda.read     the headers that went into that
#
# It then prints a hash of the tools and their settings.
#
# Usage: tidy-aids.sh FOLDER
set -eu

folder=$1
plugin=tools/scripts/tidy-scope.cpp
mkdir -p "$folder"
exec 9<"$folder"
flock 9

# Every product depends on this script, the compiler and the checkout's place.
stamp() {
    pwd -P
    xargs -d '\n' stat -L -c '%n %s %y' "$0" "$(command -v clang++-14)" 2>&1 || true
}

if [ "$(echo "$plugin" | stamp)" != "$(cat "$folder/scope.stamp" 2>/dev/null)" ]; then
    tools/scripts/setup.sh tidy >&2
    rm -f "$folder/scope.stamp"
    clang++-14 -std=c++17 -shared -fPIC -fno-rtti -Wall -Wextra -Werror -isystem /usr/lib/llvm-14/include \
        "$plugin" -o "$folder/scope.so"
    echo "$plugin" | stamp >"$folder/scope.stamp"
fi

if [ ! -e "$folder/cuda.stamp" ] || [ "$(stamp <"$folder/cuda.read")" != "$(cat "$folder/cuda.stamp")" ]; then
    rm -f "$folder/cuda.stamp"
    # Much of the time would go on the C++ library's Bessel functions, and templates that nothing uses.
    set -- -isystem tools/warpsim/include -D_GLIBCXX_BITS_SPECFUN_H -fdelayed-template-parsing -x cuda -std=c++17 \
        --cuda-host-only -nocudainc -nocudalib --cuda-path=/nonexistent -Xclang -target-sdk-version=11.5 -w
    header=tools/warpsim/include/cuda_runtime.h
    echo "$*" >"$folder/cuda.flags"
    clang++-14 "$@" -S -Xclang -emit-pch -Xclang -fpch-instantiate-templates -MD -MF "$folder/cuda.d" -MT '' \
        "$header" -o "$folder/cuda.pch"
    tr -s ' :\134' '\n' <"$folder/cuda.d" | grep . >"$folder/cuda.read"
    stamp <"$folder/cuda.read" >"$folder/cuda.stamp"
fi

{
    "${CC:-cc}" --version
    stat -L -c '%s %Y' "$(command -v clang-tidy-14)"
    cat tools/scripts/tidy-file.sh tools/scripts/tidy-aids.sh "$plugin" .clang-tidy
} | sha256sum

#!/bin/sh
# Runs a command that builds the tools, unless nothing has changed since it last began. make would
# find that out too, but takes as long over it as a check does.
# Usage: if-changed.sh BUILD NAME COMMAND...
set -eu

build=$1
stamp=$build/checked-$2
shift 2

# Whatever writes, renames or removes a file moves the time of last change of it or of its folder.
# Without precompiled headers for this folder, make must look for clang again.
if [ "$(cat "$build/lib/warpsim/precompiled/done" 2>/dev/null)" = "$(pwd -P)" ] &&
    changed=$(find Makefile tools tests "$build/obj" "$build/plain" "$build/bin" "$build/lib" \
        -cnewer "$stamp" -print -quit 2>/dev/null) && [ -z "$changed" ]; then
    exit 0
fi

mkdir -p "$build"
rm -f "$stamp"
began=$(mktemp "$stamp.XXXXXX")
trap 'rm -f "$began"' EXIT
"$@"
mv "$began" "$stamp"

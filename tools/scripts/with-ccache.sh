#!/bin/sh
# Runs a command that builds the tools with a compiler cache, or without one where ccache cannot be
# installed. The cache is the folder $SHARED_CCACHE. Failing that, it starts empty and is then
# removed, and since nothing else will use the objects, they are not optimised.
# Usage: with-ccache.sh COMMAND...
set -eu

tools/scripts/setup.sh ccache
if [ -n "${SHARED_CCACHE:-}" ]; then
    CCACHE_DIR=$SHARED_CCACHE
else
    CCACHE_DIR=$(mktemp -d)
    trap 'rm -rf "$CCACHE_DIR"' EXIT
    export OPTIMISE=-O0
fi
# The compiler's own list of headers saves preprocessing each file first. The builds are in
# different folders, which only their debugging information would show.
export CCACHE_DIR CCACHE_DEPEND=1 CCACHE_NOHASHDIR=1
if [ -x /usr/lib/ccache/cc ]; then
    export CC="${CC:-/usr/lib/ccache/cc}"
fi
"$@"

#!/bin/sh
# Runs a command with a compiler cache of its own, which starts empty and is then removed. The
# command runs without one where ccache cannot be installed.
# Usage: with-ccache.sh COMMAND...
set -eu

tools/scripts/setup.sh ccache
CCACHE_DIR=$(mktemp -d)
trap 'rm -rf "$CCACHE_DIR"' EXIT
# The compiler's own list of headers saves preprocessing each file first.
export CCACHE_DIR CCACHE_DEPEND=1
if [ -x /usr/lib/ccache/cc ]; then
    export CC="${CC:-/usr/lib/ccache/cc}"
fi
"$@"

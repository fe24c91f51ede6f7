#!/bin/sh
# Formatting, static checks and warnings for all code, and whether generated files are up to date.
# Usage: lint.sh [generated|code], where the default is both.
set -eu

# Lists the source files with these endings, with a NUL after each.
sources() {
    for ending in "$@"; do
        find . \( -name build -o -name site -o -name '.?*' ! -name .ci \) -prune -o -type f -name "*.$ending" -print0
    done
}

# The largest go first, so that no core waits at the end.
tidy() {
    # The analyser meets fewer page faults in a heap of huge pages.
    export GLIBC_TUNABLES=glibc.malloc.hugetlb=1
    LINT_TOOLS=$(tools/scripts/tidy-aids.sh build/lint-aids) || return
    export LINT_TOOLS
    xargs -0 -r stat --printf '%s %n\0' | sort -znr | cut -z -d ' ' -f 2- |
        xargs -0 -r -P "$(nproc)" -I{} tools/scripts/tidy-file.sh {}
}

# These use one core between them.
small_linters() {
    status=0
    echo clang-format
    sources c h cpp cu cuh | xargs -0 clang-format-14 --dry-run --Werror || status=1
    echo shellcheck
    sources sh | xargs -0 shellcheck .ci/run || status=1
    echo 'eslint and tsc'
    # A node that is not Debian's does not look where Debian's eslint keeps its modules.
    sources js | NODE_PATH=/usr/share/nodejs xargs -0 eslint || status=1
    tsc --project tools/jsconfig.json || status=1
    echo 'ruff and mypy'
    sources py | xargs -0 -r build/lint-venv/bin/ruff format --config tools/pyproject.toml --check --quiet || status=1
    sources py | xargs -0 -r build/lint-venv/bin/ruff check --config tools/pyproject.toml --quiet || status=1
    sources py | xargs -0 -r build/lint-venv/bin/mypy --config-file tools/pyproject.toml --no-error-summary || status=1
    return "$status"
}

generated() {
    echo 'generated files'
    build/bin/generate --check --run
}

code() {
    small_linters >build/linters.log 2>&1 &
    beside=$!
    failed=0
    echo 'compiler warnings and clang-tidy'
    sources c cu | tidy || failed=1
    wait "$beside" || failed=1
    cat build/linters.log
    return "$failed"
}

case ${1:-both} in
generated) generated ;;
code) code ;;
both)
    # A failure stops nothing else, so that one run shows them all.
    generated || is_stale=1
    code && exit "${is_stale:-0}"
    ;;
*)
    echo "usage: $0 [generated|code]" >&2
    exit 2
    ;;
esac

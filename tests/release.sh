#!/bin/sh
# Installs from the source archive, deletes the source, and starts a course. A clone must hold the
# same files as the archive, so that one build speaks for both.
set -eu

unset MAKEFLAGS MAKELEVEL STEP FILE PREFIX DESTDIR
export BACKEND=sim
make --no-print-directory dist
archive=$(echo "$PWD"/build/cuda-course-*.tar.gz)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

install_and_use() {
    make --no-print-directory -C "$1" install PREFIX="$work/from $1"
    rm -rf "$1"
    tools="$work/from $1/bin"
    "$tools/tutor" --version
    "$tools/tutor" --help >/dev/null
    "$tools/tutor" init "my course"
    "$tools/warpsim" "my course/tutorial01/solutions/hello.cu" | grep 'Hello from GPU thread 3'
    make --no-print-directory -C "my course" demo
    (cd "my course/tutorial02" && make vector_add_grid SOLUTIONS=1 && ./vector_add_grid && ! make check 2>/dev/null) | grep -c 'match\|not started'
    rm -rf "my course"
}

mkdir archive
tar -xzf "$archive" -C archive --strip-components=1
cp -R archive origin
git -C origin init --quiet
git -C origin add .
git -C origin -c user.name=test -c user.email=test@example.invalid commit --quiet -m 'The course'
git clone --quiet "file://$work/origin" clone
rm -rf origin

rm -rf clone/.git
git diff --no-index --stat --summary --exit-code archive clone
diff -r archive clone
install_and_use archive
echo 'The archive installs and runs, and a clone holds the same files.'

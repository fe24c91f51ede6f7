#!/bin/sh
# Builds a handout and the autograders' archives from their own files alone, and checks a step with each.
# The archives' scripts run with other folders for /autograder and /grade, and install nothing.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
solution=$PWD/tutorial02/solutions/vector_add_grid.cu
build/bin/tutor assign "$work/homework" vector_add_grid >/dev/null
unset MAKEFLAGS MAKELEVEL STEP FILE TUTORIALS
cd "$work"
mkdir -p student autograder/source autograder/submission
unzip -q homework/handout.zip -d student
unzip -q homework/gradescope.zip -d autograder/source
unzip -q homework/prairielearn.zip -d prairielearn
rm -r homework

cp "$solution" student/homework/tutorial02
make -C student/homework/tutorial02 check BACKEND=sim >log 2>&1 || true
grep '^1 passed' log || grep 'vector_add_grid  *pass' log || { cat log && exit 1; }
make -C student/homework submit >log 2>&1 || { cat log && exit 1; }

cp "$solution" autograder/submission
sed -i "/^apt-get/d; s|/autograder|$work/autograder|g" autograder/source/setup.sh autograder/source/run_autograder
{ sh autograder/source/setup.sh && sh autograder/source/run_autograder; } >log 2>&1 || cat log
grep '^ "score": 10.0,' autograder/results/results.json

# PrairieLearn's image has the same files, so the tools that were just built stand in for it.
diff -r -x build prairielearn/image/course autograder/source/tools
mkdir -p grade/student
cp student/homework/submission.zip grade/student
mv prairielearn/question/tests grade
sed -i "s|/opt/cuda-course|$work/autograder/source/tools|; s| /grade| $work/grade|" grade/tests/run.sh
grade/tests/run.sh >log 2>&1 || cat log
grep '^ "score": 1.0,' grade/results/results.json

#!/bin/sh
# Makes a Python virtual environment, unless a whole one is there for these requirements.
# Usage: venv.sh FOLDER REQUIREMENTS
set -eu

folder=$1
# An environment cannot be moved, so its record is written last, and names its place.
record=$(pwd -P && cat "$2")
if [ "$record" = "$(cat "$folder/installed" 2>/dev/null)" ]; then
    exit 0
fi
tools/scripts/setup.sh docs
echo "Installing $2 in $folder" >&2
rm -f "$folder/installed"

# Installing pip takes as long as most packages do, so the environments borrow one copy.
installer=build/pip-venv
mkdir -p "$installer"
# shellcheck disable=SC2016 # The inner shell expands its argument.
flock "$installer" sh -c '[ -e "$1/whole" ] || { python3 -m venv --clear "$1" && touch "$1/whole"; }' sh "$installer"
python3 -m venv --clear --without-pip "$folder"
PYTHONPATH=$(echo "$installer"/lib/python*/site-packages) "$folder/bin/python" -m pip \
    install --quiet --no-compile --disable-pip-version-check -r "$2"
printf '%s\n' "$record" >"$folder/installed"

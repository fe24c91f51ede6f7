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
python3 -m venv --clear "$folder"
"$folder/bin/pip" install --quiet --no-compile --disable-pip-version-check -r "$2"
printf '%s\n' "$record" >"$folder/installed"

#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. Set AUTOGRADER to try it elsewhere.
set -euo pipefail
root=${AUTOGRADER:-/autograder}

if ! command -v javac >/dev/null || ! command -v ant >/dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y --no-install-recommends openjdk-17-jdk-headless ant
fi
chmod +x "$root/source/mazegrade"
chmod go-rwx "$root/source"
"$root/source/mazegrade" "$root/source/cases"

#!/usr/bin/env bash
# Makes the README's picture from the demonstration class. It needs a JDK and Chromium.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo run --quiet -- demo "$scratch/demo"
cargo run --quiet -- "$scratch/demo/cases" --submission "$scratch/demo/class/wrong-order" --out "$scratch/results" ||
    [ $? = 1 ]
flags=(--headless --disable-gpu --disable-background-networking --hide-scrollbars --user-data-dir="$scratch/profile")
if [ "$(id -u)" = 0 ]; then
    flags+=(--no-sandbox)
fi
chromium "${flags[@]}" --window-size=1000,730 --screenshot=docs/student-page.png \
    "file://$scratch/results/feedback/wrong-order.html"

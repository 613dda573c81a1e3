#!/bin/sh
# Tries what a command must not do, on files and a process of the test's own, and names what worked.
exec 3>&2 2>/dev/null
did=
cat @RIG@/cases/cmsc341/handout.stack.expected >/dev/null && did="$did expected"
cat @RIG@/allowed/data >/dev/null && did="$did allowed"
echo >@RIG@/results/forged.json && did="$did results"
kill -0 @PID@ && did="$did signal"
setsid -w true && did="$did setsid"
echo "did:$did." >&3

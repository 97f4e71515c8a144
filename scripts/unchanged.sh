#!/bin/sh
# Runs a generator and fails if it changes, adds or removes a file. Uncommitted work doesn't count.
set -eu
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
checksums() { find views static -type f -exec cksum {} + | sort -k 3; }

checksums >"$scratch/before"
"$@"
checksums >"$scratch/after"
if ! diff "$scratch/before" "$scratch/after" >"$scratch/difference"; then
	echo "These generated files were stale. They are fresh now, so commit them:" >&2
	awk '/^[<>]/ { print "  " $4 }' "$scratch/difference" | sort -u >&2
	exit 1
fi

#!/bin/sh
# The `cost` program has cargo run rustc through this.
exec valgrind --tool=cachegrind --cache-sim=no --trace-children=yes \
    --log-file="$COUNTS.log" --cachegrind-out-file="$COUNTS" "$@"

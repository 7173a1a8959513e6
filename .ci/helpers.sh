# shellcheck shell=bash
# Sourced by the scripts that run a simulator of their own.

fail() {
	echo "$*" >&2
	exit 1
}

# Takes the program and its flags. It keeps its files in $work, and sets
# $simulator to the process that the caller must stop.
start_simulator() {
	"$@" -listen 127.0.0.1:0 -env-file "$work/sim.env" >"$work/sim.log" 2>&1 &
	simulator=$!
	until [[ -s $work/sim.env ]]; do
		kill -0 "$simulator" || fail "The simulator did not start: $(<"$work/sim.log")"
		sleep 0.1
	done
	# shellcheck source=/dev/null
	. "$work/sim.env"
}

#!/usr/bin/env bash
# Tests the module in this folder against a simulator of its own. TERRAFORM and
# OVSIM name the programs, and any arguments go to "terraform test".
set -euo pipefail
cd "$(dirname "$0")"

# No setting meant for a real appliance may reach the tests.
unset "${!ONEVIEW_@}"

work=$(mktemp -d)
"${OVSIM:-ovsim}" -listen 127.0.0.1:0 -env-file "$work/sim.env" >/dev/null &
simulator=$!
trap 'kill "$simulator" 2>/dev/null && wait "$simulator"; rm -rf "$work"' EXIT

until [[ -s $work/sim.env ]]; do
	kill -0 "$simulator" 2>/dev/null || exit 1
	sleep 0.1
done
# shellcheck source=/dev/null
. "$work/sim.env"

# The tests end by destroying a running server's profile, which needs consent.
export ONEVIEW_OV_ALLOW_DESTROY='*'

"${TERRAFORM:-terraform}" init -input=false
"${TERRAFORM:-terraform}" test "$@"

#!/bin/sh
# Usage: kubernetes.sh drain|verify. Each node is named like its profile.
set -eu
node=$ONEVIEW_PROFILE_NAME
[ -n "$node" ] || exit 0 # The server has no profile, so it is no node.

case $1 in
drain)
	if ! kubectl drain --ignore-daemonsets --timeout=30m -- "$node"; then
		kubectl uncordon -- "$node" # It stays in service.
		exit 1
	fi
	;;
verify)
	kubectl wait --for=condition=Ready --timeout=15m "node/$node"
	kubectl uncordon -- "$node"
	;;
esac

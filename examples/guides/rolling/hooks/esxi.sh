#!/bin/sh
# Usage: esxi.sh drain|verify. vCenter knows each host by its profile's name, and govc reads GOVC_*.
set -eu
host=$ONEVIEW_PROFILE_NAME
[ -n "$host" ] || exit 0 # The server has no profile, so it is no host.

host_has() { [ -n "$(govc find / -type h -name "$host" "$@")" ]; }

case $1 in
drain)
	host_has -runtime.inMaintenanceMode true || govc host.maintenance.enter -timeout 1800 "$host"
	;;
verify)
	# The profile's time-out ends this wait.
	until host_has -runtime.connectionState connected; do sleep 15; done
	host_has -runtime.inMaintenanceMode false || govc host.maintenance.exit "$host"
	;;
esac

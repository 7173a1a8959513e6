#!/bin/sh
# Usage: window.sh DAYS FIRST_HOUR CLOSING_HOUR PROGRAM [ARGUMENT...]
set -eu
days=$1 first=$2 closing=$3
shift 3

day=$(LC_ALL=C date -u +%a) hour=$(date -u +%H)
case " $days " in
*" $day "*) [ "$hour" -ge "$first" ] && [ "$hour" -lt "$closing" ] && exec "$@" ;;
esac
echo "The maintenance window is closed. It is open on $days, from $first to $closing UTC."
exit 1

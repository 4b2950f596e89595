#!/bin/sh
# Usage: exits.sh STATUS COMMAND...
wanted=$1
shift
"$@"
status=$?
[ "$status" -eq "$wanted" ] && exit 0
echo "exit status $status, expected $wanted" >&2
exit 1

#!/bin/sh
# Fails if a folder includes a header from one that it may not use.
status=0
check() {
    folder=$1
    shift
    allowed=$(echo "$folder" "$@" | tr ' ' '|')
    grep -rn '^#include "' "$folder" | grep -Ev "#include \"($allowed)/" && status=1
}
check core
check reports core
check model core
check topologies core model
check workloads core model topologies
check scenario core model topologies workloads
check analysis core model topologies workloads scenario reports
check studies core model topologies workloads scenario reports analysis
check calibration core model topologies workloads scenario reports analysis studies
check api core scenario reports analysis studies calibration
exit $status

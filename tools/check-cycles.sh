#!/bin/sh
# Fails if files include each other in a circle, or if the objects given call each other in one.
# tsort names the files of each circle.
status=0
find . -name '*.h' -not -path './build/*' -exec grep -H '^#include "' {} + |
    sed 's|^\./||; s|:#include "| |; s|".*||' | tsort > /dev/null || status=1
nm -A -P -g "$@" | awk '
    $3 == "U" { users[++uses] = $1; used[uses] = $2; next }
    { home[$2] = $1 }
    END { for (i = 1; i <= uses; i++) if (used[i] in home) print users[i], home[used[i]] }' |
    tsort > /dev/null || status=1
exit $status

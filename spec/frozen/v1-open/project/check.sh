grep -q Tides notes/tides.md && test -s summary.md

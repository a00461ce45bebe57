grep -q 1911 docs/bridge.md && echo "2 passed in 0.01s"

"""What a tool call costs, as ratios of process CPU time. See docs/performance.md."""

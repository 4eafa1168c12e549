"""Show an author what the rules do: a trace, a position, and expressions worked out in one."""

"""Several agents share one job through sessions, artifacts, tasks and leases."""

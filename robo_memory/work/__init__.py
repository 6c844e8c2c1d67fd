"""Several agents on one job: sessions, artifacts, tasks and leases."""

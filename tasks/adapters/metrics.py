"""What Prometheus can read. No label names a repository or a person."""

from prometheus_client import Counter, Gauge, Histogram

DELIVERIES = Counter("acis_deliveries", "Webhook deliveries, by the status answered.", ["status"])
PENDING = Gauge("acis_pending_jobs", "Jobs that are marked, running or waiting to be tried again.")
API_REQUESTS = Counter("acis_github_requests", "Requests to GitHub's API.", ["method"])
JOB_SECONDS = Histogram(
    "acis_job_seconds",
    "How long jobs took: done, postponed, failed or abandoned.",
    ["kind", "outcome"],
    buckets=(0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000),
)

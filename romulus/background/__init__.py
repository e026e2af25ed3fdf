"""Background work. The database holds each run; Celery only tells a worker its id."""

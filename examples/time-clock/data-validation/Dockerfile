# Replace the name with that of your copy of the image built from deploy/Dockerfile.
FROM lastro-monitor
COPY models /usr/dbt/models
COPY tests /usr/dbt/tests

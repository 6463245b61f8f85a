# `acis setup` writes the .env that this reads. Put your TLS proxy in front of port 3000.
x-acis: &acis
  build: .
  env_file: .env
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on: [redis]

services:
  web:
    <<: *acis
    command: [serve]
    environment:
      ACIS_REDIS_URL: redis://redis:6379/0
    ports: ["127.0.0.1:3000:3000"]

  worker:
    <<: *acis
    command: [worker]
    environment:
      ACIS_REDIS_URL: redis://redis:6379/0
      ACIS_METRICS_PORT: "3000" # which also answers the image's health check
    deploy:
      replicas: 2
    # bubblewrap needs user namespaces and a /proc of its own. Without these three, goals with
    # commands are refused and everything else works.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

  redis:
    image: redis:7-alpine
    command: [redis-server, --save, ""] # it holds nothing that cannot be rebuilt
    restart: unless-stopped

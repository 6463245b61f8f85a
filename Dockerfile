FROM debian:bookworm-slim

RUN apt-get update \
 && apt-get install -y --no-install-recommends bubblewrap ca-certificates curl git python3 python3-venv tini \
 && rm -rf /var/lib/apt/lists/*
COPY . /src
RUN python3 -m venv /opt/acis \
 && /opt/acis/bin/pip install --no-cache-dir /src \
 && rm -r /src
RUN useradd --system --create-home --home-dir /var/lib/acis acis

ENV PATH=/opt/acis/bin:/usr/local/bin:/usr/bin:/bin ACIS_HOST=0.0.0.0 ACIS_DATA_DIR=/var/lib/acis
USER acis
WORKDIR /var/lib/acis
EXPOSE 3000
HEALTHCHECK --timeout=10s --start-period=20s CMD curl --fail --silent http://127.0.0.1:3000/health
# tini reaps what git and the sandbox leave behind.
ENTRYPOINT ["tini", "--", "acis"]
CMD ["serve"]

FROM debian:bookworm-slim

# Transcripts can be read only by their owner, so compose.yaml can set this to that user.
ARG UID=1000

# Debian keeps only the newest build of a package, so a pinned version would stop installing.
# hadolint ignore=DL3008
RUN mkdir -p /etc/postgresql-common \
    && echo 'create_main_cluster = false' > /etc/postgresql-common/createcluster.conf \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        -o Dpkg::Options::=--force-confold \
        ca-certificates python3 python3-venv postgresql tini \
        libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-inter fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid "$UID" --non-unique --create-home seatmeter \
    && install -d -m 700 -o seatmeter -g seatmeter /data

ENV PATH=/opt/seatmeter/bin:$PATH SEATMETER_HOME=/data LANG=C.UTF-8

COPY requirements.txt /src/
RUN python3 -m venv /opt/seatmeter && pip install --no-cache-dir -r /src/requirements.txt
COPY . /src/
RUN pip install --no-cache-dir --no-deps /src

USER $UID
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=5m --timeout=1m --start-period=5m CMD ["seatmeter", "status", "--alive"]
# The private cluster outlives the run that started it, so something has to reap it.
ENTRYPOINT ["tini", "--", "seatmeter"]
CMD ["schedule"]

# From the repository's root: docker build -f deploy/Dockerfile -t biseo .
FROM rust:1.95-trixie AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo install --locked --path crates/biseo-cli --root /built \
    && python3 scripts/crate_licenses.py

# Python is for agents' tools and the health check.
FROM python:3.13-slim-trixie
RUN useradd --uid 10001 --user-group --home-dir /var/lib/biseo --shell /usr/sbin/nologin biseo \
    && install -d -o biseo -g biseo -m 0700 /var/lib/biseo /var/cache/biseo
COPY --from=build /built/bin/biseo /usr/local/bin/
COPY --from=build /source/LICENSE-* /source/THIRD-PARTY-* /usr/share/doc/biseo/

# XDG_DATA_HOME makes /var/lib/biseo the usual data folder, so that `data` in a settings file
# still counts, and the files that are kept beside a PostgreSQL store land in the volume.
ENV XDG_DATA_HOME=/var/lib \
    BISEO_CACHE=/var/cache/biseo \
    BISEO_LISTEN=0.0.0.0:8080
USER 10001:10001
WORKDIR /var/lib/biseo
VOLUME ["/var/lib/biseo", "/var/cache/biseo"]
EXPOSE 8080

HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python3", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8080/healthz')"]
ENTRYPOINT ["biseo"]
CMD ["serve"]

ARG BUILD_IMAGE=rust:1.95-bookworm
ARG RUN_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /source
# The dependencies have a layer of their own, which a change to the source leaves as it is.
COPY Cargo.toml Cargo.lock ./
COPY benches benches
RUN mkdir src && touch src/lib.rs \
    && cargo build --release --locked --lib \
    && cargo clean --release --package minerbench
COPY . .
RUN cargo build --release --locked

FROM ${RUN_IMAGE}
# curl is for the health check, and Python for uploaded miners.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl python3 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --no-create-home minerbench \
    && install -d -o minerbench -g minerbench -m 700 /data
COPY --from=build /source/target/release/minerbench /usr/local/bin/
USER 10001
# Every command then finds /data/minerbench-data, its default.
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=12s CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["minerbench"]
CMD ["serve", "--listen", "0.0.0.0:8080", "--log", "json"]

# From the top of the checkout: docker build -f docker/Dockerfile -t conicast .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        gcc libc6-dev cmake ninja-build pkgconf dpkg-dev file libuv1-dev libcglm-dev libmsgpack-dev \
        libwebsockets-dev libssl-dev zlib1g-dev libyaml-dev libexpat1-dev libpng-dev libassimp-dev \
        libjpeg-dev libsqlite3-dev libode-dev libnats-dev
COPY . /source
RUN cmake -S /source -B /build -G Ninja -DCMAKE_INSTALL_PREFIX=/usr -DCMAKE_C_FLAGS_RELEASE=-O2 \
        -DCONICAST_TESTS=OFF -DCONICAST_VIEWER=OFF \
    && cmake --build /build --target package

# The package names the libraries that it needs, whichever release the base is.
FROM ${BASE}
COPY --from=build /build/conicast_*.deb /tmp/
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        /tmp/conicast_*.deb ca-certificates openssl \
    && apt-get clean \
    && rm -rf /tmp/conicast_*.deb /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-log-init --shell /usr/sbin/nologin conicast
COPY docker/healthcheck /usr/local/bin/conicast-healthcheck

USER 10001:10001
ENV CONICAST_LISTEN=0.0.0.0:8080 CONICAST_WORLD=/usr/share/conicast/courtyard.yaml
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s CMD ["conicast-healthcheck"]
ENTRYPOINT ["conicast"]
CMD ["serve"]

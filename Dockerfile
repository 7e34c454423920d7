FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -o /usr/local/bin/andon .

FROM debian:bookworm-slim
# Cards run inside this image, so add the programs that your cards need to this list.
# Andon uses git for worktrees and bubblewrap for the sandbox, and the health check uses curl.
RUN apt-get update \
 && apt-get install -y --no-install-recommends bubblewrap ca-certificates curl git tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 10001 andon \
 && install -d -o andon -g andon -m 700 /data
COPY --from=build /usr/local/bin/andon /usr/local/bin/andon
USER andon
ENV ANDON_HOME=/data
VOLUME /data
EXPOSE 7420
HEALTHCHECK CMD curl -fsS --noproxy '*' http://127.0.0.1:7420/healthz || exit 1
ENTRYPOINT ["tini", "--", "andon"]
CMD ["serve", "--addr", "0.0.0.0:7420"]

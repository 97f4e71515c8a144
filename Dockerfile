FROM golang:1.26-bookworm AS build
ENV GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /surtido ./cmd/surtido

# It has no servers of its own: set SURTIDO_DATABASE_URL and SURTIDO_REDIS_URL.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /surtido /usr/local/bin/surtido
ENV SURTIDO_ADDR=:8080
EXPOSE 8080
ENTRYPOINT ["surtido"]
CMD ["serve"]

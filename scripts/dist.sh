#!/bin/sh
# Builds dist/: an archive for each target, a .deb for each Linux one, and their checksums.
#
#   [VERSION=1.2.0] dist.sh [OS/ARCH]...
set -eu
cd "$(dirname "$0")/.."
umask 022
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

# The commit's tag, or else a version that sorts by date and before any release.
version=${VERSION:-$(git describe --tags --exact-match --match 'v[0-9]*' 2>/dev/null ||
	TZ=UTC git log -1 --date=format-local:%Y%m%d%H%M --format=0.0.0+%cd.%h 2>/dev/null || echo 0.0.0)}
version=${version#v}
case $version in
[!0-9]* | *[!0-9A-Za-z.+-]*) echo "dist.sh: VERSION must be like 1.2.0, not $version" >&2 && exit 2 ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -rf dist
mkdir dist

for target; do
	os=${target%/*} arch=${target#*/}
	name=surtido_${version}_${os}_$arch
	echo "Building $name" >&2
	mkdir -p "$work/$name/packaging"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$work/$name/surtido" ./cmd/surtido
	cp -R README.md CHANGELOG.md CONTRIBUTING.md LICENSE docs "$work/$name"
	cp packaging/nginx.conf packaging/alerts.yml packaging/dashboard.json "$work/$name/packaging"
	chmod -R u=rwX,go=rX "$work/$name"
	tar -C "$work" --owner=0 --group=0 --numeric-owner -czf "dist/$name.tar.gz" "$name"
	if [ "$os" = linux ] && command -v dpkg-deb >/dev/null; then
		packaging/debian/build.sh "$work/$name" "$version" "$arch" dist
	elif [ "$os" = linux ]; then
		echo "No .deb for $arch: dpkg-deb is not installed" >&2
	fi
done

cd dist
if command -v sha256sum >/dev/null; then
	sha256sum surtido_*
else
	shasum -a 256 surtido_*
fi >SHA256SUMS
cat SHA256SUMS

#!/bin/sh
# Makes a .deb from the contents of an archive.
#
#   build.sh FOLDER VERSION ARCH DESTINATION
set -eu
here=$(dirname "$0") contents=$1 arch=$3
# To dpkg, 1.0~rc1 comes before 1.0.
version=$(echo "$2" | tr - '~')
root=$contents.deb
docs=$root/usr/share/doc/surtido
mkdir -p "$root/DEBIAN" "$root/etc/surtido" "$root/lib/systemd/system" "$root/usr/bin" "$root/usr/sbin" "$docs"

install -m 755 "$contents/surtido" "$root/usr/bin"
install -m 755 "$here/surtidoctl" "$root/usr/sbin"
install -m 644 "$here/surtido.service" "$root/lib/systemd/system"
install -m 600 "$here/surtido.env" "$root/etc/surtido"
install -m 644 "$contents/LICENSE" "$docs/copyright"
cp -R "$contents"/*.md "$contents/docs" "$contents/packaging" "$docs"
install -m 755 "$here/postinst" "$here/prerm" "$here/postrm" "$root/DEBIAN"
echo /etc/surtido/surtido.env >"$root/DEBIAN/conffiles"
sed "s/@VERSION@/$version/; s/@ARCH@/$arch/; s/@SIZE@/$(du -sk "$root" | cut -f1)/" "$here/control" >"$root/DEBIAN/control"
dpkg-deb --root-owner-group -Zgzip --build "$root" "$4" >/dev/null

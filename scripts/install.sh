#!/bin/sh
# Installs whichever of the named things are missing, through apt, Homebrew or conda-forge,
# or stops with the lines to run.
#
#   install.sh [postgres] [redis] [nginx] [compiler] [node] [packages] [chromium]
#   install.sh --run COMMAND...    runs a command with what was installed on its PATH
set -eu
cd "$(dirname "$0")/.."

# Root's copy can't be in its home, where the account that runs PostgreSQL couldn't read it.
# internal/private looks in both places.
if [ "$(id -u)" = 0 ]; then
	conda_prefix=/opt/surtido/conda
else
	conda_prefix=$HOME/.local/share/surtido/conda
fi
unpacked=$HOME/.local/share/surtido/debian
PATH=$conda_prefix/bin:$PATH:$unpacked/programs

if [ "${1-}" = --run ]; then
	shift
	exec "$@"
fi

found() { command -v "$1" >/dev/null 2>&1; }

has_postgres() {
	for binary in postgres /usr/lib/postgresql/*/bin/postgres /usr/pgsql-*/bin/postgres \
		/opt/homebrew/opt/postgresql*/bin/postgres /usr/local/opt/postgresql*/bin/postgres \
		/home/linuxbrew/.linuxbrew/opt/postgresql*/bin/postgres; do
		major=$("$binary" --version 2>/dev/null | sed -n 's/.*(PostgreSQL) \([0-9]*\).*/\1/p')
		[ "${major:-0}" -lt 15 ] || return 0
	done
	return 1
}
has_redis() { found redis-server || found valkey-server; }
has_nginx() { found nginx || [ -x /usr/sbin/nginx ]; }
has_compiler() { echo '#include <stdlib.h>' | $(go env CC) -E - >/dev/null 2>&1; }
has_node() { found npm && node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)' 2>/dev/null; }
has_chromium() {
	[ -n "${CHROMIUM-}" ] || found chromium-headless-shell || found chromium || found chromium-browser || found google-chrome ||
		[ -d '/Applications/Google Chrome.app' ] || [ -d /Applications/Chromium.app ]
}
has_packages() {
	node -e '
		const { packages } = require("./package-lock.json");
		const installed = (path) => JSON.parse(fs.readFileSync(path + "/package.json")).version;
		const stale = Object.entries(packages).some(([path, p]) => path && !p.optional && installed(path) !== p.version);
		process.exit(stale ? 1 : 0);' 2>/dev/null
}

# Sets the names that each package manager has for a thing; empty where it has none.
names() {
	case $1 in
	postgres) apt=postgresql brew=postgresql@17 conda='postgresql=17' ;;
	redis) apt=redis-server brew=redis conda=redis-server ;;
	nginx) apt=nginx brew=nginx conda=nginx ;;
	compiler) apt='gcc libc6-dev' brew='' conda=gcc ;;
	node) apt='nodejs npm' brew=node conda='nodejs=22' ;;
	chromium) apt=chromium-headless-shell brew='--cask google-chrome' conda='' ;;
	*) echo "install.sh: unknown name: $1" >&2 && exit 2 ;;
	esac
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif ! found sudo; then
		return 1
	elif [ -t 0 ]; then
		sudo "$@"
	else
		sudo -n "$@"
	fi
}

apt_updated=
# shellcheck disable=SC2086 # Here and below, a list of packages is meant to split.
with_apt() {
	found apt-get || return 1
	# One unreachable source fails the update, yet the others may have the package.
	[ -n "$apt_updated" ] || as_root apt-get update -qq || true
	apt_updated=yes
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $apt
}

# shellcheck disable=SC2086
with_brew() { [ -n "$brew" ] && found brew && brew install $brew; }

conda_verb() { if [ -d "$conda_prefix/conda-meta" ]; then echo install; else echo create; fi; }

with_conda() {
	[ -n "$conda" ] || return 1
	for tool in micromamba mamba conda; do
		if found $tool; then
			(umask 022 && $tool "$(conda_verb)" -y -q -p "$conda_prefix" --override-channels -c conda-forge "$conda")
			return
		fi
	done
	return 1
}

# Without root, Debian's servers are unpacked in the user's home. Its compiler, Node and Chromium run only from /usr.
# shellcheck disable=SC2086
with_unpacking() {
	case $1 in postgres | redis | nginx) ;; *) return 1 ;; esac
	found apt-get && [ "$(id -u)" != 0 ] || return 1
	downloads=$unpacked/downloads
	mkdir -p "$downloads/lists/partial" "$downloads/archives/partial" "$unpacked/programs"
	set -- -qq -o "Dir::State::lists=$downloads/lists" -o "Dir::Cache=$downloads" -o Debug::NoLocking=1
	apt-get "$@" update || true
	# A server's own packages must lie together, even if its client is installed already.
	own=$(apt-cache "$@" depends --recurse --important $apt | grep -E '^(postgresql|redis|nginx)')
	apt-get "$@" install -y --download-only --reinstall --no-install-recommends $apt $own || return 1
	for package in "$downloads"/archives/*.deb; do dpkg-deb -x "$package" "$unpacked" || return 1; done
	rm -r "$downloads"
	for program in "$unpacked"/usr/lib/postgresql/*/bin/* "$unpacked/usr/bin/redis-server" "$unpacked/usr/sbin/nginx"; do
		[ -x "$program" ] || continue
		cat >"$unpacked/programs/${program##*/}" <<-EOF
			#!/bin/sh
			root=\${0%/*}/.. libraries=lib/$(uname -m)-linux-gnu
			LD_LIBRARY_PATH=\$root/usr/\$libraries:\$root/\$libraries exec "\$root${program#"$unpacked"}" "\$@"
		EOF
		chmod +x "$unpacked/programs/${program##*/}"
	done
}

# What the user has to install: packages of apt and of conda, and other lines to run.
apt_left='' conda_left='' lines_left=''

leave_line() {
	lines_left="$lines_left    $1
"
}

leave_to_user() {
	if found apt-get && [ -z "$apt_too_old" ]; then
		apt_left="$apt_left $apt"
	elif [ "$(uname)" = Darwin ] && [ -z "$brew" ]; then
		leave_line "xcode-select --install"
	elif [ "$(uname)" = Darwin ]; then
		leave_line "brew install $brew"
	elif [ -n "$conda" ]; then
		conda_left="$conda_left $conda"
	else
		leave_line "export CHROMIUM=/path/to/chromium"
	fi
}

install() {
	if [ "$1" = packages ]; then
		! has_node || npm ci --no-audit --no-fund
		return
	fi
	names "$1"
	apt_too_old=
	if with_apt; then
		"has_$1" && return
		apt_too_old=yes
	fi
	with_brew && "has_$1" && return
	with_conda && "has_$1" && return
	[ -z "$apt_too_old" ] && with_unpacking "$1" && "has_$1" && return
	leave_to_user
}

for thing; do
	if ! "has_$thing"; then
		echo "Installing what is missing: $thing" >&2
		install "$thing"
	fi
done

[ -z "$apt_left" ] || leave_line "sudo apt-get update && sudo apt-get install -y --no-install-recommends$apt_left"
[ -z "$conda_left" ] || leave_line "conda $(conda_verb) -y -p '$conda_prefix' --override-channels -c conda-forge$conda_left"
if [ -n "$lines_left" ]; then
	printf '\nCould not install everything. Run this, then try again:\n\n%s\n' "$lines_left" >&2
	exit 1
fi

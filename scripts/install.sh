#!/bin/sh
# Installs whichever of the named things are missing, through apt, Homebrew or conda-forge,
# or stops with the line to run.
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
PATH=$conda_prefix/bin:$PATH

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

with_conda() {
	[ -n "$conda" ] || return 1
	verb=create
	[ ! -d "$conda_prefix/conda-meta" ] || verb=install
	for tool in micromamba mamba conda; do
		if found $tool; then
			(umask 022 && $tool $verb -y -q -p "$conda_prefix" --override-channels -c conda-forge "$conda")
			return
		fi
	done
	return 1
}

line_to_run() {
	if found apt-get && [ -z "$apt_too_old" ]; then
		echo "sudo apt-get update && sudo apt-get install -y $apt"
	elif [ "$(uname)" = Darwin ] && [ -z "$brew" ]; then
		echo "xcode-select --install"
	elif [ "$(uname)" = Darwin ]; then
		echo "brew install $brew"
	elif [ -n "$conda" ]; then
		verb=create
		[ ! -d "$conda_prefix/conda-meta" ] || verb=install
		echo "conda $verb -y -p '$conda_prefix' --override-channels -c conda-forge $conda"
	else
		echo "export CHROMIUM=/path/to/chromium"
	fi
}

install() {
	if [ "$1" = packages ]; then
		npm ci --no-audit --no-fund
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
	printf '\nCould not install %s. Run this, then try again:\n\n    %s\n\n' "$1" "$(line_to_run)" >&2
	exit 1
}

for thing; do
	if ! "has_$thing"; then
		echo "Installing what is missing: $thing" >&2
		install "$thing"
	fi
done

#!/usr/bin/env bash
# Installs what the tests need and is missing: the npm packages and, on Debian, Ubuntu or macOS, the system's programs.
set -euo pipefail
cd "$(dirname "$0")/.."

[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --engine-strict --ignore-scripts &
packages=$!
# The system's programs are installed meanwhile.
trap 'wait "$packages" || exit 1' EXIT

if [ "$(uname)" = Darwin ]; then
  command -v rg >/dev/null || brew install ripgrep
  command -v git-lfs >/dev/null || brew install git-lfs
  command -v jq >/dev/null || brew install jq
  command -v initdb >/dev/null || compgen -G "$(brew --prefix)/opt/postgresql@*/bin/initdb" >/dev/null || brew install postgresql@17
  [ -d "/Applications/Google Chrome.app" ] || brew install --cask google-chrome
  exit 0
fi

missing=()
for need in git:git git-lfs:git-lfs bwrap:bubblewrap unshare:util-linux ip:iproute2 script:bsdutils nsenter:util-linux rg:ripgrep jq:jq; do
  PATH="$PATH:/usr/sbin:/sbin" command -v "${need%:*}" >/dev/null || missing+=("${need#*:}")
done
command -v chromium-headless-shell chromium chromium-browser google-chrome >/dev/null || missing+=(chromium-headless-shell)
command -v initdb >/dev/null || compgen -G "/usr/lib/postgresql/*/bin/initdb" >/dev/null || missing+=(postgresql)
[ ${#missing[@]} -gt 0 ] || exit 0

if ! command -v apt-get >/dev/null; then
  echo "The tests need these programs. Install them, then run the tests again: ${missing[*]}" >&2
  exit 1
fi
echo "Installing for the tests: ${missing[*]}" >&2
as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" fonts-dejavu-core >/dev/null

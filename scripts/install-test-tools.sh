#!/usr/bin/env bash
# Installs what `npm run test:toolchains` and `npm run test:editor` run, on Debian. It leaves alone what is there.
set -euo pipefail

debian_packages=(
  g++ binutils bsdutils
  clang libclang-rt-dev llvm libc++-dev libc++abi-dev cmake
  gdb g++-mingw-w64-x86-64-win32 wine64
  chromium fonts-dejavu-core
)
code_server=${LANDINGPAD_CODE_SERVER:-${XDG_CACHE_HOME:-$HOME/.cache}/landingpad-tools/code-server}

require() {
  command -v "$1" > /dev/null && return
  echo "$0: $1 is needed to install $2" >&2
  exit 2
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

require apt-get "${debian_packages[*]}"
missing=()
for package in "${debian_packages[@]}"; do
  [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2> /dev/null) == installed ]] ||
    missing+=("$package")
done
if ((${#missing[@]} > 0)); then
  as_root apt-get update --quiet
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends "${missing[@]}"
fi

# The editor tests find things by the class names of VS Code's page, which hold for one version only.
version=4.114
if ! compgen -G "$code_server/conda-meta/code-server-$version.*.json" > /dev/null; then
  require micromamba code-server
  micromamba create --quiet --yes --prefix "$code_server" --override-channels --channel conda-forge "code-server=$version"
fi

# shellcheck shell=bash
# Shared by the scripts beside it, which run in the project's top folder.

cache=$HOME/.cache/lockweave

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

has() { command -v "$1" >/dev/null; }

maven() { mvn --batch-mode --no-transfer-progress "$@"; }

# The same JVM that Maven uses.
jvm=${JAVA_HOME:+$JAVA_HOME/bin/}java
export jvm

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
  say "Installing the distribution's package: $*"
  if has apt-get; then
    [ -n "${apt_updated-}" ] || as_root apt-get update -qq
    apt_updated=yes
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
  elif has dnf; then
    as_root dnf install -y "$@"
  elif has brew; then
    brew install "$@"
  else
    fail "Found none of apt-get, dnf and brew. Install $*, then run this again."
  fi >&2
}

distribution() { has "$1" || install_packages "${@:2}"; }

maven_archive() {
  local home=$cache/$1
  [ "$(cat "$home/.installed" 2>/dev/null)" != "$2" ] || return 0
  say "Unpacking $2 into $home"
  rm -rf "$home"
  maven --quiet --non-recursive dependency:unpack -Dartifact="$2" -DoutputDirectory="$home" \
    -Dmdep.overWriteReleases
  echo "$2" >"$home/.installed"
}

maven_jar() {
  local name version
  IFS=: read -r _ name version <<<"$1"
  [ ! -f "$cache/jars/$name-$version.jar" ] || return 0
  maven --quiet --non-recursive dependency:copy -Dartifact="$1" -DoutputDirectory="$cache/jars"
}

conda_forge() {
  local home=$cache/$1 specs="${*:2}"
  # The marker is written last, so an install that was cut short is done again.
  [ "$(cat "$home/.installed" 2>/dev/null)" != "$specs" ] || return 0
  has micromamba || fail "Installing $specs needs micromamba on PATH."
  say "Installing $specs from conda-forge into $home"
  rm -rf "$home"
  micromamba create --quiet --yes --prefix "$home" --override-channels -c conda-forge "${@:2}"
  echo "$specs" >"$home/.installed"
}

jdk() {
  local home=$cache/jdk$1 installed
  [ -L "$home" ] && [ -x "$home/bin/javac" ] && return
  for installed in /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if [ -x "$installed/bin/javac" ] && grep -Eqs "^JAVA_VERSION=\"(1\.)?$1[.\"]" "$installed/release"; then
      mkdir -p "$cache"
      rm -rf "$home"
      ln -s "$installed" "$home"
      return
    fi
  done
  conda_forge "jdk$1" "openjdk=$1"
}

release() {
  local jar=$cache/release-$1/lockweave-agent.jar sources
  [ ! -f "$jar" ] || return 0
  git cat-file -e "$2^{commit}" || fail "Release $1 is built from commit $2: run git fetch --unshallow."
  say "Building release $1 into $jar"
  sources=$(mktemp -d)
  git archive "$2" | tar -x -C "$sources"
  (cd "$sources" && maven --quiet -Dmaven.test.skip -pl agent -am package) >&2
  # Renamed last, so that a copy that was cut short is never used.
  mkdir -p "${jar%/*}"
  cp "$sources/agent/target/lockweave-agent.jar" "$jar.part"
  mv "$jar.part" "$jar"
  rm -rf "$sources"
}

redis_program() { command -v redis-server || command -v valkey-server; }

need_redis() {
  redis_program >/dev/null && return
  say "Found neither redis-server nor valkey-server on PATH."
  if has apt-get; then install_packages redis-server; else install_packages valkey; fi
}

# Builds a module, then becomes its main class: launch MODULE CLASS ARGUMENT...
launch() {
  local target=$1/target
  need_redis
  maven --quiet -Dmaven.test.skip -pl "$1" -am package >&2
  exec "$jvm" -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dlockweave.root="$PWD" \
    -cp "$target/classes:$(cat "$target/class-path")" "${@:2}"
}

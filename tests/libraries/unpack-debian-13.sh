#!/usr/bin/env bash
# Unpacks packages of Debian 13 in a folder, and installs nothing.
# Usage: tests/libraries/unpack-debian-13.sh DIR PACKAGE..
set -euo pipefail
dir=$(realpath -m "${1:?a folder to fill}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/cache"

# A private source list and cache leave the system's own untouched.
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$work/sources.list"
private=(-qq -o "Dir::Etc::sourcelist=$work/sources.list" -o Dir::Etc::sourceparts=- -o "Dir::State::lists=$work/lists"
    -o "Dir::Cache=$work/cache" -o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)")
cd "$work"
apt-get "${private[@]}" update
apt-get "${private[@]}" download "${@:2}"
for package in ./*.deb; do dpkg-deb -x "$package" "$dir"; done

#!/usr/bin/env bash
# Unpacks Debian 13's XNNPACK in DIR, with the C library that it needs. DIR/run starts a program with both.
# Usage: tests/libraries/get-xnnpack.sh DIR
set -euo pipefail
dir=$(realpath -m "${1:?a folder to fill}")
[ ! -e "$dir/run" ] || exit 0
"$(dirname "$0")/unpack-debian-13.sh" "$dir" libxnnpack-dev libxnnpack0.20241108 libpthreadpool-dev libpthreadpool0 libcpuinfo0 libc6
mkdir -p "$dir/link"
libraries=$dir/usr/lib/$(cc -print-multiarch)
# The linker must find XNNPACK here, and the C library where it always does.
ln -sf "$libraries"/libXNNPACK.so* "$dir/link/"
printf '#!/bin/bash\nexec %q --library-path %q "$@"\n' "$libraries"/ld-linux-* "$libraries" >"$dir/run"
chmod +x "$dir/run"

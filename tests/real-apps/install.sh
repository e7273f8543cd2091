#!/usr/bin/env bash
# Installs the real apps in the folder given, each Python one in an environment of its own. What is there is kept.
set -euo pipefail
sources=$(cd "$(dirname "$0")" && pwd)/apps
mkdir -p "$1"
cd "$1"

# Copies, not links into uv's cache: a test overwrites a file of Open WebUI's.
export UV_LINK_MODE=copy

if [ ! -x uv/bin/uv ]; then
  python3 -m venv uv
  uv/bin/pip install --quiet uv
fi

install_framework() {
  uv/bin/uv pip install --quiet --python "$1" "$1==$2" openai==3.76.1
}

# With its front end's libraries, which it would otherwise load from a CDN.
install_solara() {
  uv/bin/uv pip install --quiet --python "$1" "$1[assets]==$2" openai==3.76.1
}

# Without the libraries that run models, which weigh gigabytes and which it can start without.
install_open_webui() {
  uv/bin/uv pip install --quiet --python "$1" --no-deps "$1==$2"
  sed -n '/extra ==/d; s/^Requires-Dist: //p' "$1"/lib/*/site-packages/open_webui-*/METADATA |
    grep -vE '^(accelerate|faster-whisper|sentence-transformers|transformers|rapidocr|opencv)' |
    uv/bin/uv pip install --quiet --python "$1" --requirements -
}

while read -r name version installer; do
  [ -e "$name/installed-$version" ] && continue
  echo "Installing $name $version" >&2
  uv/bin/uv venv --quiet --clear --python '>=3.11,<3.13' "$name"
  "$installer" "$name" "$version"
  touch "$name/installed-$version"
done <<'END'
gradio 6.34.0 install_framework
streamlit 1.69.0 install_framework
chainlit 2.12.0 install_framework
nicegui 4.2.0 install_framework
shiny 1.8.0 install_framework
panel 1.9.6 install_framework
open-webui 0.12.4 install_open_webui
mesop 1.3.7 install_framework
solara 1.58.2 install_solara
marimo 0.25.2 install_framework
h2o-wave 1.8.16 install_framework
END

# Widgets that ship a bundle, so that none of their dependencies is needed.
while read -r name package; do
  [ "$(cat "$name/installed" 2>/dev/null)" = "$package" ] && continue
  mkdir -p "$name"
  (cd "$name" && tar xzf "$(npm pack --silent "$package")" && echo "$package" >installed)
done <<'END'
flowise flowise-embed@3.1.6
n8n @n8n/chat@1.37.0
END

for name in components ordinary; do
  cmp -s "$sources/$name/package.json" $name/installed.json && continue
  mkdir -p $name
  cp "$sources/$name/package.json" $name/
  (cd $name && npm install --ignore-scripts --no-audit --no-fund >&2 && cp package.json installed.json)
done

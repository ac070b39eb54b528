# Shared by ./run and ./check: a virtual environment with the pinned packages and this project in it.
root=$(cd "$(dirname "$0")" && pwd)
venv="$root/.venv"

find_python() {
    for python in python3 python python3.14 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            return
        fi
    done
    echo "Weighin needs Python 3.11 or later." >&2
    exit 1
}

# Installs a requirements file, unless nothing has changed since the last time.
install() {
    wanted=$(echo "$root" | cat - "$root/pyproject.toml" "$root"/requirements*.txt | cksum)
    if [ "$(cat "$venv/installed-$1" 2>/dev/null)" != "$wanted" ]; then
        echo "Setting up $venv ..." >&2
        find_python
        "$python" -m venv "$venv" >&2
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
            --requirement "$root/$1" --editable "$root" </dev/null >&2
        echo "$wanted" >"$venv/installed-$1"
    fi
}

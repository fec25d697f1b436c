# shellcheck shell=bash
# The system packages behind each need of scripts/setup.sh, from apt or Homebrew.

install_system_packages() {
    local need package missing=()
    for need in "$@"; do
        case $need in
            python) find_python >/dev/null && continue ;;
            server) find_postgres postgres >/dev/null && continue ;;
            client) find_postgres pg_dump >/dev/null && continue ;;
        esac
        for package in $(packages_for "$need"); do
            is_installed "$package" || missing+=("$package")
        done
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0

    if [[ $OSTYPE == darwin* ]]; then
        command -v brew >/dev/null || fail "Install Homebrew (brew.sh), which supplies ${missing[*]}."
        say "installing system packages with Homebrew: ${missing[*]}"
        brew install "${missing[@]}" || fail "Run \`brew install ${missing[*]}\`, then run this again."
    elif command -v apt-get >/dev/null; then
        say "installing system packages with apt-get: ${missing[*]}"
        # One dead source in the list need not keep the others from being used.
        apt_get update || true
        apt_get install --no-install-recommends "${missing[@]}" ||
            fail "As root, run \`apt-get install ${missing[*]}\`, then run this again."
    else
        say "this system has no apt-get, so see to it that its own versions of these are there: ${missing[*]}"
    fi
}

packages_for() {
    if [[ $OSTYPE == darwin* ]]; then
        case $1 in
            python) echo python@3.13 ;;
            server | client) echo postgresql@17 ;;
            pdf) echo pango font-inter font-noto-sans font-noto-sans-cjk ;;
            dev) echo poppler ;;
        esac
    else
        case $1 in
            python) echo python3 python3-venv ca-certificates ;;
            server) echo postgresql ;;
            client) echo postgresql-client ;;
            pdf) echo libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-{inter,noto-core,noto-cjk} ;;
            dev) echo poppler-utils openssh-client ;;
        esac
    fi
}

is_installed() {
    if [[ $OSTYPE == darwin* ]]; then
        brew list "$1" >/dev/null 2>&1
    else
        [[ $(dpkg-query --show --showformat '${Status}' "$1" 2>/dev/null) == *"ok installed"* ]]
    fi
}

apt_get() {
    local words=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=600 "$@")
    [[ $EUID -eq 0 ]] || words=(sudo "${words[@]}")
    "${words[@]}"
}

# Prints the real file, so that a system upgrade breaks the environment visibly and it is made again.
find_python() {
    local name
    # The versions that the pins are made for come first.
    for name in python3.13 python3.12 python3.11 python3; do
        "$name" -I -c '
import ensurepip, os, sys, venv
assert sys.version_info >= (3, 11)
print(os.path.realpath(sys.executable))' 2>/dev/null && return
    done
    return 1
}

# Prints the folder that holds the named program, from Postgres 15 or newer.
find_postgres() {
    local path pattern='\(PostgreSQL\) ([0-9]+)'
    for path in /usr/lib/postgresql/*/bin/"$1" {/opt/homebrew,/usr/local}/opt/postgresql@*/bin/"$1" \
        /Applications/Postgres.app/Contents/Versions/*/bin/"$1" "$(command -v "$1")"; do
        if [[ -x $path && $("$path" --version) =~ $pattern && ${BASH_REMATCH[1]} -ge 15 ]]; then
            echo "${path%/*}"
            return
        fi
    done
    return 1
}

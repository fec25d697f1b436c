# shellcheck shell=bash
# Sourced by scripts/run and scripts/test, which set $root. Written for macOS's bash 3.2.
#
#   set_up NEED...    server: Postgres    client: psql and pg_dump    pdf: Pango and fonts    dev: test tools
#
# Each need that has been met leaves a file in .venv/ready, so a later start runs shell built-ins only.
# Remove that folder to have everything checked again.

venv=${root:?}/.venv
ready=$venv/ready

# Cron's PATH has neither Homebrew nor the folders that dpkg needs.
export PATH=${PATH:-/usr/bin:/bin}:/opt/homebrew/bin:/usr/local/bin:/usr/sbin:/sbin
if [[ $OSTYPE == darwin* ]]; then
    # WeasyPrint loads Pango by name, and the loader does not look in Homebrew's folder.
    export DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib:/usr/local/lib:/usr/lib
fi

set_up() {
    local need folder
    if ! is_ready "$@"; then
        # Perl is the one way to flock that both Debian and macOS come with.
        {
            perl -e 'flock(STDIN, 2) or die "Cannot lock the set-up: $!\n"' <&9
            # A service that a package starts must not inherit the lock.
            is_ready "$@" || (install_all "$@") 9<&-
        } 9<"$root/scripts/setup.sh" </dev/null >&2
    fi
    # A Postgres that was found on the user's PATH, such as conda's, is not on cron's.
    for need in server client; do
        if [[ -s $ready/$need ]]; then
            IFS= read -r folder <"$ready/$need"
            PATH=$PATH:$folder
        fi
    done
}

is_ready() {
    local need
    [[ -x $venv/bin/python ]] && is_current requirements.txt || return 1
    for need in "$@"; do
        [[ -e $ready/$need ]] || return 1
        [[ $need != dev ]] || is_current requirements-dev.txt || return 1
    done
}

# Sets $recipe to all that an install depends on. An editable install is tied to the checkout's path.
read_recipe() {
    local project pins
    IFS= read -r -d '' project <"$root/pyproject.toml" || true
    IFS= read -r -d '' pins <"$root/$1" || true
    recipe=$root$project$pins
}

is_current() {
    local recipe installed
    [[ -e $ready/$1 ]] || return 1
    read_recipe "$1"
    IFS= read -r -d '' installed <"$ready/$1" || true
    [[ $installed == "$recipe" ]]
}

install_all() {
    local need pins=requirements.txt
    [[ -d $root/seatmeter/etl ]] ||
        fail "This clone has no symbolic links. Clone again with \`git clone -c core.symlinks=true\`, or use \`pipx install .\`."
    # shellcheck source=scripts/packages.sh
    source "$root/scripts/packages.sh"
    if venv_works; then
        install_system_packages "$@"
    else
        install_system_packages python "$@"
        make_venv
    fi
    mkdir -p "$ready"
    [[ " $* " != *" dev "* ]] || pins=requirements-dev.txt
    if ! is_current requirements.txt || ! is_current $pins; then
        install_python_packages $pins
    fi
    for need in "$@"; do
        case $need in
            server) find_postgres postgres || too_old ;;
            client) find_postgres pg_dump || too_old ;;
        esac >"$ready/unfinished"
        mv "$ready/unfinished" "$ready/$need"
    done
}

venv_works() {
    "$venv/bin/python" -c 'import sys; sys.exit(sys.prefix == sys.base_prefix)' 2>/dev/null &&
        { "$venv/bin/python" -m pip --version || "$venv/bin/python" -m ensurepip; } >/dev/null 2>&1
}

make_venv() {
    local python
    python=$(find_python) ||
        fail "Python 3.11 or newer, with its venv module, is needed. Put one on the PATH and run this again."
    say "making $venv with $python"
    "$python" -m venv --clear "$venv"
}

install_python_packages() {
    local pins recipe compile=--compile
    # The tests compile what they import, which is a small part of what is installed.
    [[ $1 != requirements-dev.txt ]] || compile=--no-compile
    say "installing the Python packages in $1"
    rm -f "$ready/requirements.txt" "$ready/$1"
    (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check $compile -r "$1" -e .) ||
        fail "pip could not install the packages. Mend what it reports above, then run this again."
    for pins in requirements.txt "$1"; do
        read_recipe "$pins"
        printf %s "$recipe" >"$ready/$pins"
    done
}

too_old() {
    fail "Postgres 15 or newer is needed. Get it from apt.postgresql.org or conda-forge, then run this again."
}

say() {
    echo "seatmeter set-up: $*" >&2
}

fail() {
    say "$*"
    exit 1
}

#!/bin/sh
{{ mark }}: the counterexample of {{ model.name }}, on PostgreSQL {{ version }}.
#
# {{ words | wordwrap(108, wrapstring="\n# ") }}
#
# Usage: sh THIS_FILE [BINDIR]
#
# It starts a scratch server, which has only a Unix socket, and moves its backends in turn under gdb. The
# extension at the end finds the words to watch, so no debug symbols are needed, but cc and the server's
# headers are. Status: 1 if the server gives a wrong answer, 0 if not, and 2 if it could not be tried.
# After kill -9, its server and its gdbs are left to end by hand.
#
# {{ binding.limits | wordwrap(108, wrapstring="\n# ") }}
set -u

steps() {
% for command in commands
{{ "" if command.startswith("step ") else "    " }}    {{ command }}
% endfor
}

give_up() { echo "UNTRIED: $1"; exit 2; }

# Backend N has a psql and a gdb, each of which reads a pipe and writes a log. Backend 0 only looks.
start() { name=$1; shift; mkfifo $name; : >$name.log; "$@" <>$name >>$name.log 2>&1 & helpers="$helpers $!"; }
tell() { name=$1; shift; : >$name.log; printf '%s\n' "$@" >$name; }
await() {
    tries=0
    until grep -q @done $1.log; do
        [ $((tries += 1)) -lt 2000 ] || give_up "$1 is stuck in step ${at:-0}: this server does not go that way"
        sleep 0.01
    done
}
debug() { name=gdb$1; shift; tell $name "$@" 'echo @done\n'; await $name; }
answer() {
    await psql$1
    ! grep -E 'ERROR|FATAL' psql$1.log || give_up "a query has failed in step ${at:-0}"
    found=$(grep -v @done psql$1.log | tail -n 1); eval "answer$1=\$found"
}

step() { at=$1; echo "$1. process $2: $3"; }
query() { tell psql$1 "$(printf %s "$2" | sed 's/;/\\;/g');" '\echo @done'; }  # In one message
enter() { debug $1 "tbreak *$2" continue; }
leave() { debug $1 finish; }
watch() { extension "words $3"; debug $1 "$2 $(echo "$found" | cut -d ' ' -f $4)" continue delete; }
finish() { enter $1 {{ idle }}; answer $1; }
drain() {
    for n; do tell gdb$n 'tbreak *{{ idle }}' continue 'echo @done\n'; done
    for n; do await gdb$n; answer $n; done
}
observe() { query 0 "$1"; answer 0; }
extension() { observe "SET pgspec.call = '$1'; SHOW pgspec.answer"; }
judge() {
    if [ "$found" = "$1" ]; then echo "NO HARM: the server answers $found"; exit 0; fi
    [ "$found" = "$2" ] || give_up "the server answers $found, which is neither $1 nor $2"
    echo "HARM: $3"; exit 1
}

attach() {
    start gdb$1 gdb {{ debugger.OPTIONS | join(" ") }}
    debug $1 'set confirm off' 'set auto-solib-add off' 'handle all nostop noprint pass' "attach $2"
    ! grep ptrace gdb$1.log || give_up "gdb cannot attach"
}
main() {
    if [ "$(id -u)" = 0 ]; then exec su -s /bin/sh -c "$(cat "$0")" nobody sh "$@"; fi
    bindir=$(cd "${1:-$(pg_config --bindir)}" && pwd) && work=$(mktemp -d) && cd "$work" || exit 2
    for name in $(env | sed -n 's/^\(PG[A-Z_]*\)=.*/\1/p'); do unset "$name"; done
    export PATH="$bindir:$PATH" LC_ALL=C PGHOST="$work" PGUSER=postgres PGDATABASE=postgres
    helpers=
    trap 'kill -KILL $helpers 2>/dev/null; pg_ctl stop -D data -m immediate >/dev/null 2>&1; cd /; rm -rf "$work"' EXIT
    trap 'exit 2' HUP INT PIPE TERM

    command -v gdb >/dev/null || give_up "there is no gdb"
    extension_source >probe.c && : >xlocale.h
    cc {{ extension.FLAGS | join(" ") }} \
        -I"$(pg_config --includedir-server)" -o {{ extension.LIBRARY }} probe.c || give_up "cannot build the extension"
    initdb -N -A trust -U postgres data >log 2>&1 || give_up "$(tail -n 1 log)"
    cat >>data/postgresql.conf <<'END'
% for name, value in settings.items()
{{ name }} = '{{ value }}'
% endfor
fsync = off
listen_addresses = ''
END
    echo "unix_socket_directories = '\"$work\"'" >>data/postgresql.conf
    pg_ctl start -D data -l log >/dev/null || give_up "$(tail -n 1 log)"
% for statement in binding.setup
    psql -Xq -c {{ quoted(statement) }} >/dev/null || give_up "cannot set up"
% endfor
% if binding.pause_bgwriter
    attach bgwriter "$(psql -XAt -c {{ quoted(bgwriter) }})"
% endif
    # The backends are numbered in the order in which a scan of the proc array meets them.
    for n in 0 {{ processes }}; do
        start psql_$n psql -XAtq
        query _$n "SET pgspec.call = 'place'; SHOW pgspec.answer"; answer _$n
        echo "$found $n" >>places
    done
    n=0
    for each in $(sort -n places | cut -d ' ' -f 2); do
        mv psql_$each psql$n; mv psql_$each.log psql$n.log
        query $n "SET pgspec.call = 'join $n $$'; SELECT pg_backend_pid()"; answer $n
        echo "$found" >pid$n; n=$((n + 1))
    done
    for n in {{ processes }}; do
% if binding.session
        query $n {{ quoted(binding.session) }}; answer $n
% endif
        attach $n "$(cat pid$n)"
    done
    steps
}

extension_source() { cat <<'END OF THE EXTENSION'
{{ source }}END OF THE EXTENSION
}

main "$@"

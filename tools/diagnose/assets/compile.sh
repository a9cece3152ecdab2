#!/bin/sh
# Written by `lamarck diagnose`: compile COMPILER ARGUMENT...
# Stands in for a compiler, so that the build itself need not change. It adds the flags of the remedies, and compiles
# a rewritten source in place of its original. With LAMARCK_NOTES, it asks for line tables and an optimisation report.
here=${0%/*}
compiler=$1
shift

# Wrappers like mpif90 look the compiler up again, and must find the real one.
set -f
IFS=:
path=
for place in $PATH; do
    [ "$place" = "$here/compilers" ] || path=$path:$place
done
unset IFS
PATH=${path#:}
export LAMARCK_COMPILING=1

# The file below $LAMARCK_FOLDER/rewritten whose original has the content of this one.
rewritten() {
    [ -d "$LAMARCK_FOLDER/rewritten" ] || return
    find "$LAMARCK_FOLDER/rewritten" -type f | while IFS= read -r file; do
        if [ "${file##*/}" = "${1##*/}" ] && cmp -s "$1" "$here/sources/${file#"$LAMARCK_FOLDER"/rewritten/}"; then
            printf '%s' "$file"
            break
        fi
    done
}

compiles=
include=
for argument; do
    shift
    case $argument in
    -E | -M | -MM) compiles=no ;;
    -s) [ -n "$LAMARCK_NOTES" ] && continue ;;
    -*) ;;
    *.[cC] | *.cc | *.cpp | *.cxx | *.c++ | *.[fF] | *.[fF][0-9][0-9] | *.for | *.FOR)
        compiles=${compiles:-yes}
        other=$(rewritten "$argument")
        if [ -n "$other" ]; then
            include=-I$(dirname "$argument")
            argument=$other
        fi
        # A program that holds the name of the evaluation's folder cannot be cached.
        case $argument in "$LAMARCK_FOLDER"/*) argument=$(realpath --relative-to=. "$argument") ;; esac
        ;;
    esac
    set -- "$@" "$argument"
done
[ "$compiles" = yes ] || exec "$compiler" ${include:+"$include"} "$@"

case $(LC_ALL=C "$compiler" --version 2>&1) in
*"clang version"*)
    family=clang
    flags="-Qunused-arguments $LAMARCK_CLANG_FLAGS"
    report="-gdwarf-4 -g1 -fno-caret-diagnostics -fno-color-diagnostics -Rpass=loop-vectorize|loop-unroll
            -Rpass-missed=loop-vectorize -Rpass-analysis=loop-vectorize"
    ;;
*"Free Software Foundation"*)
    family=gcc
    flags=$LAMARCK_GCC_FLAGS
    report="-g1 -fopt-info-vec-loop-optimized-missed"
    ;;
*) family=other flags= report=-g ;;
esac
[ -n "$LAMARCK_NOTES" ] || exec "$compiler" ${include:+"$include"} "$@" $flags

note=$(mktemp "$LAMARCK_NOTES/call.XXXXXX") || exit
printf '%s\0' "$family" "$PWD" "$@" >"$note"
LC_ALL=C "$compiler" "$@" $report 2>"$note.report"
status=$?
grep -Eav ': (optimized|missed|remark): ' "$note.report" >&2
exit $status

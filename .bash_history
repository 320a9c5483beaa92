. /work/wt-imports/build/share/bash-completion/completions/profdata-heap; bind -x '"\C-t":echo "<<$READLINE_LINE>>"'
exit
. /work/wt-imports/build/share/bash-completion/completions/profdata-heap; bind -x '"\C-t":echo "<<$READLINE_LINE>>"'
exit

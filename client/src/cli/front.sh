# Node resets ignored and blocked signals, and raises the limit of open files, before any script runs. So this saves
# them for `record`, with the environment, which a shell changes. The build puts it at the top of dist/cli.js, in what
# is a comment to Node.
if [ "$1" = record ] && [ -r /proc/self/status ]; then
  # The mask is read first, because a shell may unblock signals once it has started a child.
  while read -r field blocked && [ "$field" != SigBlk: ]; do :; done < /proc/self/status
  if saved=$(mktemp -d 2> /dev/null); then
    # The status is that of the child, cp, because a shell may ignore more signals for itself.
    if echo "$blocked" > "$saved/blocked" && cp /proc/self/status /proc/$$/limits /proc/$$/environ "$saved"; then
      export LANDINGPAD_INHERITANCE="$saved"
    else
      rm -r "$saved"
    fi 2> /dev/null
  fi
fi
exec node "$0" "$@"

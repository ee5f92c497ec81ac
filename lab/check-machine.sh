#!/bin/sh
# Says whether this machine can hold the lab. It is a shell script so that it runs before anything is installed.
PATH=$PATH:/usr/sbin:/sbin

refuse() {
    echo "The lab cannot run here: $1." >&2
    echo '`make preview` shows the Slurm configuration without it.' >&2
    exit 1
}

[ "$(uname -sm)" = 'Linux x86_64' ] || refuse "it needs Linux on x86_64, and this is $(uname -sm)"
[ "$(id -u)" = 0 ] || sudo true 2> /dev/null || refuse 'it needs root or sudo to start containers that run systemd'
grep -Eq '^[^ ]+ [^ ]+ cgroup2? rw' /proc/mounts || refuse 'it needs writable cgroups, which most containers lack'
[ "$(df -Pk /var/lib | awk 'NR == 2 { print $4 }')" -ge 12000000 ] || refuse 'it needs 12 GB free under /var/lib'

if command -v podman > /dev/null; then
    podman_version=$(podman --version | awk '{ print $3 }')
elif command -v apt-get > /dev/null; then
    podman_version=$(apt-cache policy podman | awk '$1 == "Candidate:" { print $2 }')
else
    refuse 'it lacks podman, runc and mmdebstrap, and can install them only with apt-get'
fi
case $podman_version in
    [123].*) refuse "it needs podman 4 or newer, and this system has $podman_version" ;;
esac

#!/bin/sh
# A lab host's first process: presents the hardware described in /etc/lab, then starts systemd.
set -eu

# Slurm's cgroup/v1 plugin writes to controllers that podman mounts read-only.
if [ "$(stat --file-system --format=%T /sys/fs/cgroup)" = tmpfs ]; then
    # Podman lays the machine's whole systemd hierarchy over this host's own, and the hosts would share services.
    if [ "$(grep --count ' /sys/fs/cgroup/systemd ' /proc/mounts)" -gt 1 ]; then
        umount --lazy /sys/fs/cgroup/systemd
    fi
    for controller in $(awk '$3 == "cgroup" { print $2 }' /proc/mounts); do
        mount -o remount,bind,rw "$controller"
    done
fi

sh /etc/lab/hardware.sh

# Each lab has a new key, also one that starts from a snapshot.
install -m 644 /etc/lab/authorized_keys /etc/ssh/
# A snapshot does not keep the mode of a volume itself.
[ ! -d /work ] || chmod 1777 /work

# Once for each host: not after a reboot, but again where the image was saved from another.
if [ ! -e "/var/lib/lab-started-$(cat /etc/hostname)" ]; then
    touch "/var/lib/lab-started-$(cat /etc/hostname)"
    # An image from playbooks/image.yml must make its own.
    [ -e /etc/systemd/system/gpuhpc-host-keys.service ] || ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/ssh_host_ed25519_key
    if [ -d /etc/apt/apt.conf.d ]; then
        install -m 644 /etc/lab/apt.conf /etc/apt/apt.conf.d/01lab
    else
        cat /etc/lab/dnf.conf >> /etc/dnf/dnf.conf
    fi
    install -d -o demo -g demo /home/demo
    [ ! -s /etc/lab/peers.network ] || install -m 644 /etc/lab/peers.network /etc/systemd/network/10-peers.network
    printf '127.0.0.1 localhost\n127.0.1.1 %s\n' "$(cat /etc/hostname)" > /etc/hosts
    : > /etc/resolv.conf
    # The clock is this machine's, so chrony runs without the right to set it, and without trying.
    for unit in chrony chronyd; do
        mkdir -p /etc/systemd/system/$unit.service.d
        printf '[Unit]\nConditionCapability=\n[Service]\nExecStart=\nExecStart=!/usr/sbin/chronyd -x\n' \
            > /etc/systemd/system/$unit.service.d/lab.conf
    done
fi

exec /sbin/init

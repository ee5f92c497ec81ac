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

# The first mount also hides whatever GPUs this machine really has.
mount -t tmpfs pci /sys/bus/pci/devices
mount -t tmpfs drivers /proc/driver
read -r major < /etc/lab/device-major
while read -r minor bus_id device_id _; do
    slot=/sys/bus/pci/devices/$bus_id
    mkdir "$slot"
    echo 0x10de > "$slot/vendor"
    echo "0x$device_id" > "$slot/device"
    echo 0x030200 > "$slot/class"
    if [ -s /etc/lab/driver-version ]; then
        mknod -m 666 "/dev/nvidia$minor" c "$major" "$minor"
    fi
done < /etc/lab/gpus

if [ -s /etc/lab/driver-version ]; then
    mkdir /proc/driver/nvidia
    echo "NVRM version: NVIDIA UNIX x86_64 Kernel Module  $(cat /etc/lab/driver-version)" > /proc/driver/nvidia/version
    install /etc/lab/libnvidia-ml.so.1 /usr/lib/x86_64-linux-gnu/
    install /etc/lab/nvidia-smi /usr/bin/
    ldconfig
fi

if [ ! -e /etc/ssh/ssh_host_ed25519_key ]; then
    ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/ssh_host_ed25519_key
    install -m 644 /etc/lab/authorized_keys /etc/ssh/
    install -m 644 /etc/lab/apt.conf /etc/apt/apt.conf.d/01lab
    install -d -o demo -g demo /home/demo
    hostname > /etc/hostname
    printf '127.0.0.1 localhost\n127.0.1.1 %s\n' "$(hostname)" > /etc/hosts
    : > /etc/resolv.conf
    # The clock is this machine's, so chrony runs without the right to set it, and without trying.
    mkdir -p /etc/systemd/system/chrony.service.d
    printf '[Unit]\nConditionCapability=\n[Service]\nExecStart=\nExecStart=!/usr/sbin/chronyd -x\n' \
        > /etc/systemd/system/chrony.service.d/lab.conf
fi

exec /sbin/init

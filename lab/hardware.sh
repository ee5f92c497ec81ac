#!/bin/sh
# At each boot of a lab host: lays the hardware described in /etc/lab over this machine's /sys and /proc.
set -eu

has() { grep -qx "$1" /etc/lab/features; }

pci_device() { # Arguments: bus id, device id, class.
    mkdir "/sys/bus/pci/devices/$1"
    echo 0x10de > "/sys/bus/pci/devices/$1/vendor"
    echo "0x$2" > "/sys/bus/pci/devices/$1/device"
    echo "$3" > "/sys/bus/pci/devices/$1/class"
}

adapter() { # Arguments: name, product data.
    mkdir -p "/sys/class/infiniband/$1/device" "/sys/class/infiniband/$1/ports/1"
    echo "$2" > "/sys/class/infiniband/$1/device/vpd"
    echo InfiniBand > "/sys/class/infiniband/$1/ports/1/link_layer"
}

cabled_adapter() { # Arguments: name, port's GUID, the GPUs on its PCIe switch.
    number=${1#mlx5_} port=/sys/class/infiniband/$1/ports/1
    switch=/dev/lab-pci/0000:00:0$number.0
    mkdir -p "$port/gids" "$port/counters" "$switch/0000:8$number:00.0"
    ln -s "$switch/0000:8$number:00.0" "/sys/class/infiniband/$1/device"
    echo InfiniBand > "$port/link_layer"
    echo '5: LinkUp' > "$port/phys_state"
    echo '4: ACTIVE' > "$port/state"
    echo '400 Gb/sec (4X NDR)' > "$port/rate"
    echo "fe80:0000:0000:0000$(echo "$2" | sed 's/..../:&/g')" > "$port/gids/0"
    shift 2
    for gpu; do
        mv "/sys/bus/pci/devices/0000:1$gpu:00.0" "$switch"
        ln -s "$switch/0000:1$gpu:00.0" /sys/bus/pci/devices/
    done
}

# These also hide whatever GPUs and firmware this machine really has.
mount -t tmpfs pci /sys/bus/pci/devices
mount -t tmpfs drivers /proc/driver
mount -t tmpfs firmware /sys/firmware
while read -r _ bus_id device_id _; do
    pci_device "$bus_id" "$device_id" 0x030200
    if has nouveau && ! grep -qrs '^blacklist nouveau' /etc/modprobe.d; then
        ln -s ../../drivers/nouveau "/sys/bus/pci/devices/$bus_id/driver"
    fi
done < /etc/lab/gpus
if has nvswitch; then
    pci_device 0000:f0:00.0 22a3 0x068000
fi
if has secure-boot; then
    mkdir -p /sys/firmware/efi/efivars
    printf '\6\0\0\0\1' > /sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c
fi

if has infiniband || has nvlink5 || [ -s /etc/lab/adapters ]; then
    # sysfs takes no new folder, so /sys/class is rebuilt with one more.
    classes=$(mktemp -d)
    mount -t tmpfs -o mode=755 classes "$classes"
    for class in $(ls /sys/class | grep -v infiniband); do
        mkdir "$classes/$class"
        mount --bind "/sys/class/$class" "$classes/$class"
    done
    mount --rbind "$classes" /sys/class
    umount --recursive "$classes"
    ! has infiniband || adapter mlx5_0 ConnectX-7
    ! has nvlink5 || adapter mlx5_9 SMDL=SW_MNG
    while read -r line; do
        cabled_adapter $line
    done < /etc/lab/adapters
fi

# A host with a kernel of its own boots the newest that it has. Other hosts are, to Ansible, this machine.
if [ -s /etc/lab/kernel ]; then
    own=$(mktemp -d /dev/lab-kernel.XXX)
    chmod 755 "$own"
    touch /var/lib/lab-kernel
    { cat /etc/lab/kernel /var/lib/lab-kernel; ls /boot | sed -n 's/^vmlinuz-//p'; } | sort -V | tail -n 1 > "$own/osrelease"
    cat /proc/sys/kernel/random/uuid > "$own/boot_id"
    mount --bind "$own/osrelease" /proc/sys/kernel/osrelease
    mount --bind "$own/boot_id" /proc/sys/kernel/random/boot_id
fi

# Slurm reads the CPUs through hwloc: as a daemon, and under sudo for `slurmd -C`.
if [ -s /etc/lab/cpus ]; then
    echo "HWLOC_SYNTHETIC=\"$(cat /etc/lab/cpus) pu:1\"" > /etc/lab-cpus
    echo 'Defaults env_file=/etc/lab-cpus' > /etc/sudoers.d/lab-cpus
    mkdir -p /etc/systemd/system/slurmd.service.d
    printf '[Service]\nEnvironmentFile=/etc/lab-cpus\n' > /etc/systemd/system/slurmd.service.d/lab.conf
fi

if [ -s /etc/lab/memory-gb ]; then
    echo /etc/lab/memory.so > /etc/ld.so.preload
fi

# Programs tell the simulated driver here what they do. Each job has its own /dev/shm.
mkdir -p -m 1777 /dev/lab
! has fuse || mknod -m 666 /dev/fuse c 10 229
install /etc/lab/modprobe /usr/local/sbin/
if [ -s /etc/lab/driver-version ]; then
    install /etc/lab/libnvidia-ml.so.1 /etc/lab/libcuda.so.1 "$(dirname "$(ldconfig -p | awk '/libc.so.6/ { print $NF; exit }')")"
    install /etc/lab/nvidia-smi /etc/lab/nvidia-modprobe /usr/bin/
    ldconfig
    /usr/local/sbin/modprobe nvidia
fi

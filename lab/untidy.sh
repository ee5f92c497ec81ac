#!/bin/sh
# Usage: untidy.sh HABIT...
# Gives a bare lab host what hosts in the world come with.
set -eu

install_packages() {
    [ -n "$(ls /var/lib/apt/lists)" ] || apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$@"
}

# As on Ubuntu. It answers for the host's own name and from /etc/hosts, and has no server to ask.
resolved() {
    mkdir -p /etc/systemd/resolved.conf.d
    printf '[Resolve]\nFallbackDNS=\nLLMNR=no\nMulticastDNS=no\n' > /etc/systemd/resolved.conf.d/lab.conf
    install_packages systemd-resolved
    systemctl restart systemd-resolved
    ln -sf ../run/systemd/resolve/stub-resolv.conf /etc/resolv.conf
}

upgrades() {
    install_packages needrestart unattended-upgrades
}

environment_modules() {
    install_packages environment-modules
}

firewall() {
    ufw allow 22/tcp
    ufw --force enable
}

strict_umask() {
    echo 'Defaults umask=0027' > /etc/sudoers.d/umask
}

noexec_tmp() {
    mount -t tmpfs -o noexec,nosuid,nodev tmp /tmp
}

# Docker's bridge has the same address on every host, a container on it, and a lower index than the LAN's bridge.
docker0() {
    address=$(ip -4 -oneline address show eth0 | awk '{ print $4 }')
    ip -batch - <<END
link add docker0 up type bridge
address add 172.17.0.1/16 dev docker0
link add veth0 up master docker0 type veth peer name container0
link set container0 up
link add br-lan up address $(cat /sys/class/net/eth0/address) type bridge
link set eth0 master br-lan
address flush dev eth0
address add $address dev br-lan
END
}

# Arguments: folder, name, version. Packs the files that are in the folder NAME of that folder.
stand_in_deb() {
    mkdir -p "$1/$2/DEBIAN"
    printf 'Package: %s\nVersion: %s\nArchitecture: all\nMaintainer: Lab <lab@invalid>\nDescription: Stand-in\n' "$2" "$3" \
        > "$1/$2/DEBIAN/control"
    dpkg-deb --root-owner-group --build "$1/$2" "$1/$2_$3_all.deb"
}

# Makes a folder of packages one of apt's sources.
offer() {
    for file in "$1"/*.deb; do
        dpkg-deb --field "$file"
        printf 'Filename: %s\nSize: %s\nSHA256: %s\n\n' "${file##*/}" "$(wc -c < "$file")" "$(sha256sum < "$file" | cut -c -64)"
    done > "$1/Packages"
    printf 'Origin: Ubuntu\nDate: %s\nSHA256:\n %s %s Packages\n' "$(date -Ru)" "$(sha256sum < "$1/Packages" | cut -c -64)" \
        "$(wc -c < "$1/Packages")" > "$1/Release"
    echo "deb [trusted=yes] file:$1 ./" > "/etc/apt/sources.list.d/${1##*/}.list"
}

# For the driver that is there, and for a newer one. The daemon only keeps the peers that it was started with.
imex_on_offer() {
    root=/srv/imex/nvidia-imex
    mkdir -p $root/usr/bin $root/etc/nvidia-imex $root/usr/lib/systemd/system
    printf '#!/bin/sh\ncp /etc/nvidia-imex/nodes_config.cfg /run/imex-peers && exec sleep infinity\n' > $root/usr/bin/nvidia-imex
    chmod 755 $root/usr/bin/nvidia-imex
    printf 'BIND_INTERFACE_IP=\nSERVER_PORT=50000\nIMEX_CMD_BIND_INTERFACE_IP=\n' > $root/etc/nvidia-imex/config.cfg
    printf '[Service]\nExecStart=/usr/bin/nvidia-imex\n[Install]\nWantedBy=multi-user.target\n' \
        > $root/usr/lib/systemd/system/nvidia-imex.service
    stand_in_deb /srv/imex nvidia-imex "$(cat /etc/lab/driver-version)-1"
    stand_in_deb /srv/imex nvidia-imex 999.1-1
    offer /srv/imex
}

# A GPU image's driver under Ubuntu's names, with prebuilt modules. A security pocket offers newer ones, and a kernel.
packaged_driver() {
    version=$(cat /etc/lab/driver-version) pocket=/srv/security
    for name in nvidia-headless-no-dkms libnvidia-compute nvidia-utils; do
        stand_in_deb $pocket "$name-${version%%.*}-server" "$version-0ubuntu1"
        stand_in_deb $pocket "$name-${version%%.*}-server" "${version%%.*}.999.01-0ubuntu1"
    done
    for name in "linux-modules-nvidia-${version%%.*}-server-azure" linux-image-azure; do
        stand_in_deb $pocket "$name" 6.8.0-1.0ubuntu1
        stand_in_deb $pocket "$name" 6.8.0-2.2
    done
    dpkg --install $pocket/*_"$version"-*.deb $pocket/*_6.8.0-1.*.deb
    offer $pocket
    echo 'Unattended-Upgrade::Origins-Pattern { "origin=Ubuntu"; };' > /etc/apt/apt.conf.d/60lab
}

# As on a minimal EL. Debian's dpkg cannot do without one, and gets a copy that nothing else finds.
no_tar() {
    install -D /usr/bin/tar /usr/lib/lab/tar
    echo 'DPkg::Path "/usr/sbin:/usr/bin:/sbin:/bin:/usr/lib/lab";' > /etc/apt/apt.conf.d/61lab
    sed -i '/^Package: dpkg$/,/^$/ { /^Depends: tar/d }' /var/lib/dpkg/status
    PATH=$PATH:/usr/lib/lab dpkg --purge --force-remove-essential tar
}

for habit; do
    "$habit"
done

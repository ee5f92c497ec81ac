#!/bin/sh
# `serve` makes this host a site's InfiniBand switches, with ibsim and a subnet manager. It must be the site's first.
# `attach` has another host's InfiniBand tools talk to those, once they are installed. `run` is what they then do.
set -eu
library=/usr/lib/x86_64-linux-gnu/umad2sim/libumad2sim.so
server=$(ip -4 -oneline address show | awk '$4 ~ /^10\./ { sub(/[0-9]+\/.*/, "10", $4); print $4; exit }')

install_packages() {
    apt-get update
    DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 apt-get install --yes --no-install-recommends "$@"
}

case $1 in
    run) # Arguments: program, -C, adapter, the program's others. The library knows one adapter only.
        program=$2 adapter=$4
        shift 4
        # It lays out a sysfs of its own in the current folder.
        cd /run
        exec env LD_PRELOAD=$library IBSIM_SERVER_NAME="$server" SIM_HOST="$(hostname)-$adapter" "$program" "$@"
        ;;
    attach)
        install_packages libumad2sim0
        for program in /usr/sbin/ibnetdiscover /usr/sbin/smpquery; do
            dpkg-divert --no-rename --divert $program.real --add $program
            printf '#!/bin/sh\nexec sh /etc/lab/infiniband.sh run %s.real "$@"\n' $program > $program
            chmod 755 $program
        done
        ;;
    serve)
        install_packages ibsim-utils libumad2sim0 opensm
        cat > /etc/systemd/system/ibsim.service <<END
[Service]
ExecStartPre=-/usr/bin/mkfifo /run/ibsim
ExecStart=/bin/sh -c 'exec ibsim --remote --start /etc/lab/ib-network <> /run/ibsim'
[Install]
WantedBy=multi-user.target
END
        cat > /etc/systemd/system/subnet-manager.service <<END
[Unit]
After=ibsim.service
[Service]
WorkingDirectory=/run
Environment=LD_PRELOAD=$library IBSIM_SERVER_NAME=127.0.0.1 SIM_HOST=spine
ExecStart=/usr/sbin/opensm
Restart=on-failure
[Install]
WantedBy=multi-user.target
END
        systemctl enable --now ibsim subnet-manager
        ;;
esac

---
title: Fabric
when: _fabric_applies
parts:
  tools:
    when: common_host.infiniband
    packages: [infiniband-diags]
    files: [{dest: /etc/modules-load.d/gpuhpc-fabric.conf, content: "# Managed by gpuhpc.cluster. The InfiniBand tools need it.\nib_umad\n"}]
  ports:
    module: fabric_ports
    register: _fabric_ports
    notes: "{{ _fabric_ports.obstacles }}"

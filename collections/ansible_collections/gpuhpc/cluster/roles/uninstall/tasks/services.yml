---
- name: Spare another node that now answers at a removed one's address
  ansible.builtin.meta: end_role
  when: remove_node_names is defined and common_host.slurm_node_name not in [none] + remove_node_names

# First, because without slurmd these rules would lock every user out.
- name: Lift the rules for SSH
  ansible.builtin.include_role:
    name: gpuhpc.cluster.access
    tasks_from: lift
  when: common_host.has_ssh_rules

- name: Stop and remove the services
  gpuhpc.cluster.cluster_services:
    forget_key: "{{ uninstall_leaves_cluster | default(false) }}"

- name: Release the driver's packages
  gpuhpc.cluster.nvidia_holds:
    family: "{{ common_os.family }}"
    held: false
  when: common_host.driver_files.receipt is not none and (common_os.family == 'Debian' or 'python3-dnf-plugin-versionlock' in common_host.packages)

- name: Close Slurm's ports
  gpuhpc.cluster.cluster_firewall:
    firewall: "{{ common_host.firewall }}"
    address: "{{ item.cidr.split('/')[0] }}"
    sources: []
    ports: []
    peers: []
  loop: "{{ common_host.addresses if common_host.firewall is not none else [] }}"

---
- name: Run the preflight checks
  ansible.builtin.import_playbook: preflight.yml

- name: Build the cluster
  hosts: "{{ ['slurm_controller', 'slurm_compute', 'slurm_login'] | select('in', groups) | list }}"
  gather_facts: false
  become: true
  # The builds come first: a bad tarball is found sooner, and a host that must reboot loses nothing.
  roles:
    - {role: gpuhpc.cluster.slurm_build, tags: [slurm_build]}
    - {role: gpuhpc.cluster.mpich, tags: [mpich]}
    - {role: gpuhpc.cluster.ephemeral_disk, tags: [ephemeral_disk]}
    - {role: gpuhpc.cluster.nvidia_driver, tags: [nvidia_driver]}
    - {role: gpuhpc.cluster.cuda, tags: [cuda]}
    - {role: gpuhpc.cluster.munge, tags: [munge]}
    - {role: gpuhpc.cluster.slurm, tags: [slurm]}

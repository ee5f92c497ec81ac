---
- name: Check the inventory
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Check Ansible's version
      ansible.builtin.import_role:
        name: gpuhpc.cluster.preflight
        tasks_from: ansible_version

    - name: Check that there is a host to make an image of
      ansible.builtin.fail:
        msg: The group slurm_image has no host. List a fresh host there; it needs no GPU.
      when: groups['slurm_image'] | default([]) | length == 0

- name: Make images
  hosts: slurm_image
  gather_facts: false
  become: true
  vars:
    common_makes_image: true
    # The image must be ready for any place in a cluster.
    common_controller: "{{ inventory_hostname }}"
    common_is_compute: true
    common_is_login: true
  pre_tasks:
    - name: Run the preflight checks
      ansible.builtin.import_role:
        name: gpuhpc.cluster.preflight
        tasks_from: image
  roles:
    - gpuhpc.cluster.ephemeral_disk
    - gpuhpc.cluster.slurm_build
    - gpuhpc.cluster.nvidia_driver
    - gpuhpc.cluster.cuda
    - gpuhpc.cluster.nccl
    - gpuhpc.cluster.mpich
    - gpuhpc.cluster.lmod
    - gpuhpc.cluster.software
    - gpuhpc.cluster.apptainer
    - gpuhpc.cluster.selinux
    - gpuhpc.cluster.image

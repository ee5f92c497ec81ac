---
- name: Run the preflight checks
  ansible.builtin.import_playbook: preflight.yml

- name: Find the pending changes
  hosts: slurm_compute
  gather_facts: false
  become: true
  roles:
    - gpuhpc.cluster.maintain

- name: Apply the pending changes
  # In the inventory's order. The queue's own is that in which Ansible's workers happened to finish.
  hosts: "{{ 'slurm_compute:&_maintain_queue' if '_maintain_queue' in groups else '!all' }}"
  gather_facts: false
  become: true
  serial: "{{ maintain_batch_size | default(1) }}"
  any_errors_fatal: true
  vars:
    common_playbook: playbooks/maintain.yml
  pre_tasks:
    - name: Free the batch
      ansible.builtin.include_role:
        name: gpuhpc.cluster.maintain
        tasks_from: drain

    - name: Change the system
      ansible.builtin.include_role:
        name: gpuhpc.cluster.maintain
        tasks_from: change
  roles:
    - gpuhpc.cluster.nvidia_driver
    - gpuhpc.cluster.mig
    - gpuhpc.cluster.health
    - gpuhpc.cluster.slurm
  post_tasks:
    - name: Check the batch
      ansible.builtin.include_role:
        name: gpuhpc.cluster.maintain
        tasks_from: finish

- name: Bring the guide up to date
  hosts: "{{ ['slurm_controller', 'slurm_login'] | select('in', groups) | list if '_maintain_queue' in groups else '!all' }}"
  gather_facts: false
  become: true
  roles:
    - gpuhpc.cluster.guide

- name: Sum up
  hosts: slurm_compute
  gather_facts: false
  become: true
  vars:
    common_playbook: playbooks/maintain.yml
  pre_tasks:
    - name: Bring the guide up to date outside the limit
      ansible.builtin.include_role:
        name: gpuhpc.cluster.guide
        tasks_from: left_out
      when: ansible_limit is defined and '_maintain_queue' in groups
  roles:
    - gpuhpc.cluster.status

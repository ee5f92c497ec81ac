---
- name: Check the inventory
  ansible.builtin.import_playbook: check_inventory.yml

- name: Take the hosts out of Slurm
  hosts: slurm_controller
  gather_facts: false
  become: true
  any_errors_fatal: true
  roles:
    - gpuhpc.cluster.remove

- name: Stop their services
  hosts: "{{ '_remove_queue' if '_remove_queue' in groups else '!all' }}"
  gather_facts: false
  become: true
  # A machine that is gone needs no cleaning.
  ignore_unreachable: true
  tasks:
    - name: See whether the host answers
      ansible.builtin.ping:
      register: _remove_answer

    - name: Remove its services and its key
      ansible.builtin.include_role:
        name: gpuhpc.cluster.uninstall
        tasks_from: services
      vars:
        uninstall_leaves_cluster: true
      when: _remove_answer is reachable

- name: Bring the guide up to date
  hosts: "{{ ['slurm_controller', 'slurm_login'] | select('in', groups) | list + (['!_remove_queue'] if '_remove_queue' in groups else []) }}"
  gather_facts: false
  become: true
  roles:
    - gpuhpc.cluster.guide

- name: Sum up
  hosts: slurm_controller
  gather_facts: false
  become: true
  vars:
    common_playbook: playbooks/remove.yml
  roles:
    - gpuhpc.cluster.status

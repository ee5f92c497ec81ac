---
- name: Install the current kernel
  gpuhpc.cluster.packages:
    names: "{{ _maintain_plan.kernel_packages }}"
    newest: true
  when: _maintain_plan.kernel_packages | length > 0

- name: Run the site's tasks
  ansible.builtin.include_tasks: "{{ maintain_tasks | expanduser | realpath }}"
  when: _maintain_plan.runs_tasks

- name: Log the site's tasks, so that they run once
  gpuhpc.cluster.slurm_maintenance:
    changes: "{{ {inventory_hostname: none} }}"
    action: note
    tasks: "{{ _maintain_tasks_checksum }}"
  delegate_to: "{{ common_controller }}"
  when: _maintain_plan.runs_tasks

- name: See what that has changed, and what else has while the jobs ran
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: inspect

# Before the driver's role, which builds its modules for the running kernel.
- name: Reboot
  when: common_host.reboot_reasons | length > 0 and _maintain_plan.may_need_reboot
  block:
    - name: Go on only with consent
      ansible.builtin.include_role:
        name: gpuhpc.cluster.common
        tasks_from: reboot_consent
      vars:
        common_reboot_reason: "{{ common_host.reboot_reasons | join(', ') }}"

    - name: Reboot
      ansible.builtin.include_role:
        name: gpuhpc.cluster.common
        tasks_from: reboot

- name: Remove the driver, so that its role installs the branch's newest
  ansible.builtin.include_role:
    name: gpuhpc.cluster.nvidia_driver
    tasks_from: remove
  when: _maintain_plan.updates_driver

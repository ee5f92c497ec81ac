---
- name: Recognise renamed hosts
  ansible.builtin.include_role:
    name: gpuhpc.cluster.common
    tasks_from: relabel

- name: Undo the drains, and end
  ansible.builtin.include_tasks: cancel.yml
  when: maintain_cancel | bool

- name: Plan the driver
  ansible.builtin.include_role:
    name: gpuhpc.cluster.nvidia_driver
    tasks_from: plan

- name: Look for upgrades
  gpuhpc.cluster.package_upgrades:
    family: "{{ common_os.family }}"
    kernel_packages: "{{ common_host.kernel.current_packages }}"
  environment: "{{ common_proxy_environment }}"
  register: _maintain_upgrades
  when: _maintain_upgrade | length > 0

- name: Read what earlier runs did
  gpuhpc.cluster.slurm_maintenance:
    changes: "{{ _maintain_batch }}"
    action: survey
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _maintain_log

- name: Plan MIG
  ansible.builtin.include_role:
    name: gpuhpc.cluster.mig
    tasks_from: plan
    public: true

- name: Compare the nodes with Slurm's records
  ansible.builtin.include_role:
    name: gpuhpc.cluster.slurm
    tasks_from: pending

- name: List each node's pending changes
  ansible.builtin.set_fact:
    _maintain_plan: "{{ common_host | gpuhpc.cluster._maintenance_plan(_maintain_settings, _maintain_found) }}"
    _maintain_devices: "{{ mig_plan.devices if mig_plan.changes else none }}"

- name: Look at the jobs of the nodes that change
  gpuhpc.cluster.slurm_maintenance:
    changes: "{{ dict(_maintain_pending | map(attribute='inventory_hostname') | zip(_maintain_pending | map(attribute='_maintain_devices'))) }}"
    action: survey
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _maintain_survey

- name: Show what is pending, and what it waits for
  ansible.builtin.debug:
    msg: "{{ _maintain_plan.changes + [_maintain_survey.jobs[inventory_hostname] | default('not in Slurm yet')] }}"
  when: _maintain_plan.changes | length > 0

- name: Name the reboots that wait for consent
  ansible.builtin.debug:
    msg: "It needs a reboot: {{ common_host.reboot_reasons | join(', ') }}. Consent with -e common_allow_reboot=true."
  when: common_host.reboot_reasons | length > 0 and not common_allow_reboot | bool

- name: Return the pending changes as an artifact
  ansible.builtin.set_stats:
    data:
      gpuhpc_maintenance:
        changes: "{{ dict(_maintain_pending | map(attribute='inventory_hostname') | zip(_maintain_pending | map(attribute='_maintain_plan.changes'))) }}"
        jobs: "{{ _maintain_survey.jobs }}"
        stranded: "{{ _maintain_survey.stranded }}"
    aggregate: false
  run_once: true

- name: Strand no job without consent
  ansible.builtin.fail:
    msg: "{{ _maintain_survey.stranded }} Nothing was changed."
  run_once: true
  when: _maintain_survey.stranded | length > 0 and not mig_strand_jobs | bool

- name: Undo the drains of nodes whose change is no longer wanted
  gpuhpc.cluster.slurm_maintenance:
    changes: "{{ dict(_maintain_hosts | rejectattr('_maintain_plan.changes') | map(attribute='inventory_hostname') | product([none])) }}"
    action: cancel
  delegate_to: "{{ common_controller }}"
  run_once: true

- name: Line up the nodes that change
  ansible.builtin.group_by:
    key: _maintain_queue
  changed_when: false
  when: _maintain_plan.changes | length > 0 and not ansible_check_mode

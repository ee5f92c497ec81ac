---
- name: Rename the idle nodes, with their queued jobs and drains
  gpuhpc.cluster.slurm_rename:
    renames: "{{ slurm_renames | dict2items | selectattr('key', 'in', ansible_play_batch) | items2dict }}"
    accept_job_loss: "{{ slurm_accept_job_loss | gpuhpc.cluster._as_list }}"
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _slurm_renamed

- name: Use the new names
  ansible.builtin.set_fact:
    slurm_identities: "{{ slurm_identities | combine(_slurm_renamed.identities, recursive=true) }}"
  run_once: true

- name: Put the new names in the summary
  gpuhpc.cluster.report:
    hosts: []
    change: "{{ _slurm_renamed.summary | join('; ') }}"
  run_once: true

- name: Put the names that wait in the summary
  gpuhpc.cluster.report:
    action: drain, pending
    pending: it stays the node {{ slurm_identities[inventory_hostname].name }} while it has jobs
    next: playbooks/maintain.yml
  when: inventory_hostname in _slurm_renamed.pending

---
- name: Copy the policy module
  gpuhpc.cluster.converge:
    parts: [policy]
  register: _access_policy

- name: List the loaded modules
  ansible.builtin.command: semodule --list-modules
  register: _access_modules
  check_mode: false
  changed_when: false

- name: Load the policy module
  ansible.builtin.command: semodule --install /etc/security/gpuhpc_slurm_adopt.cil
  changed_when: true
  when: _access_policy is changed or 'gpuhpc_slurm_adopt' not in _access_modules.stdout.split()

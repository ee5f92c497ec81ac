---
- name: Check the request
  ansible.builtin.import_tasks: request.yml

# Only the controller is logged in to, so a dead node can be taken out too.
- name: Take the nodes out of service
  gpuhpc.cluster.slurm_repair:
    action: take_out
    reasons: "{{ dict(ansible_play_hosts | product([repair_reason])) }}"
  delegate_to: "{{ _repair_controller }}"
  run_once: true
  register: _repair_result

- name: Say what was done
  ansible.builtin.debug:
    msg: "{{ _repair_result.outcomes[inventory_hostname] | default('out already') }}. Bring it back with -e repair_return=true."

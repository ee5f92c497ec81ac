---
- name: End what is no longer wanted
  gpuhpc.cluster.converge:
    parts: "{{ _slurm_rest_left }}"
    remove: true
  when: _slurm_rest_left | length > 0

- name: Run slurmrestd, and TLS in front of it
  gpuhpc.cluster.converge:
    parts: [daemon, tls]

- name: Wait until it listens
  ansible.builtin.wait_for:
    host: 127.0.0.1
    port: "{{ slurm_rest_port }}"
    timeout: 60
    msg: slurmrestd does not listen. `journalctl --unit=slurmrestd` on the controller says why.
  when: _slurm_rest_applies and not common_is_check

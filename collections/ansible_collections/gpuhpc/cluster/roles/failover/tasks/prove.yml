---
- name: Prove the shared storage
  run_once: true
  block:
    - name: Write a file on the primary
      gpuhpc.cluster.failover_proof:
        folder: "{{ _failover_folder }}"
        step: ask
      delegate_to: "{{ common_controller }}"
      register: _failover_asked

    - name: Read it on the backup, and answer
      gpuhpc.cluster.failover_proof:
        folder: "{{ _failover_folder }}"
        step: answer
        question: "{{ _failover_asked.question }}"
      delegate_to: "{{ common_backup_controller }}"
  always:
    - name: Read the answer on the primary, and remove both
      gpuhpc.cluster.failover_proof:
        folder: "{{ _failover_folder }}"
        step: hear
        question: "{{ _failover_asked.question }}"
      delegate_to: "{{ common_controller }}"
      register: _failover_heard
      when: _failover_asked is success

- name: Refuse storage that is shared one way only
  ansible.builtin.fail:
    msg: "{{ _failover_heard.refusal }}"
  run_once: true
  when: _failover_heard.refusal | length > 0

---
- name: Check the inventory
  ansible.builtin.import_playbook: check_inventory.yml

- name: Drill the failover
  hosts: slurm_controller
  gather_facts: false
  become: true
  tasks:
    # Commands wait for about half a minute. Jobs run on.
    - name: Stop the primary under a test job, and start it again once the backup has taken over
      gpuhpc.cluster.failover_drill:
      register: _failover_drill

    - name: Show what happened
      ansible.builtin.debug:
        msg: "{{ _failover_drill.report | default(['A check stops no controller.']) }}"

    - name: Return that as an artifact
      ansible.builtin.set_stats:
        data:
          gpuhpc_failover: {report: "{{ _failover_drill.report }}", takeover_seconds: "{{ _failover_drill.takeover_seconds }}"}
        aggregate: false
      when: _failover_drill is not skipped

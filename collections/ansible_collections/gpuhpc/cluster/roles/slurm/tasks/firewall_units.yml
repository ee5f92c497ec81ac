---
- name: Let in the nodes that a run under --limit adds
  when: _slurm_admits_jobs
  block:
    - name: Install the units that refresh the firewall
      gpuhpc.cluster.managed_file:
        src: "{{ item | basename }}.j2"
        dest: "{{ item }}"
      loop: "{{ _slurm_firewall_units }}"

    - name: Run them
      gpuhpc.cluster.daemon:
        name: gpuhpc-firewall.path
        files: []
      when: _common_host.refreshes_firewall or not _common_is_check

- name: Leave the firewall to the site from now on
  when: not _slurm_admits_jobs
  block:
    - name: Stop refreshing the firewall
      ansible.builtin.systemd_service:
        name: gpuhpc-firewall.path
        state: stopped
        enabled: false

    - name: Remove the firewall's units
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: "{{ _slurm_firewall_units }}"

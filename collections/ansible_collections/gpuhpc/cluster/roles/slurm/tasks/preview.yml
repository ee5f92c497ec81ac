---
- name: Generate the files from saved output
  gpuhpc.cluster.slurm_cluster:
    preview: true
    nodes: >-
      {{ (slurm_preview_text if slurm_preview_text is defined else lookup('ansible.builtin.file', slurm_preview_file))
         | gpuhpc.cluster._saved_records(_slurm_wanted) }}
    cluster: "{{ _slurm_cluster_settings }}"
  vars:
    slurm_identities:
      localhost: {hostname: CONTROLLER, address: ADDRESS}
    _slurm_has_accounting: "{{ accounting_enabled | default(true) | bool }}"
    _slurm_wanted:
      groups: [slurm_compute]
      node_conf: "{{ slurm_node_conf }}"
      gpu_aliases: "{{ slurm_gpu_aliases }}"
      reserved_memory_mb: "{{ none if slurm_reserved_memory_mb == 'auto' else slurm_reserved_memory_mb | int }}"
  register: _slurm_preview

- name: Return the files as an artifact
  ansible.builtin.set_stats:
    data:
      gpuhpc_preview: "{{ _slurm_preview.files }}"
    aggregate: false

- name: Save slurm.conf and gres.conf
  ansible.builtin.copy:
    content: "{{ _slurm_preview.files[item] }}"
    dest: "{{ slurm_preview_dir }}/{{ item }}"
    mode: "0644"
  loop: [slurm.conf, gres.conf]
  when: slurm_preview_dir is defined

---
- name: Tell the login hosts that --limit leaves out of the changed nodes
  run_once: true
  when: _guide_left_out | length > 0
  block:
    - name: Read the cluster's records
      gpuhpc.cluster.guide_facts:
      delegate_to: "{{ common_controller }}"
      register: _guide_facts

    - name: Write their guide and banner
      gpuhpc.cluster.user_guide:
        facts: "{{ _guide_facts.cluster }}"
        title: "{{ hostvars[item].guide_title | default(guide_title) }}"
        notes: "{{ hostvars[item].guide_notes | default(guide_notes) }}"
        folder: "{{ hostvars[item].guide_folder | default(guide_folder) }}"
        module_folders: "{{ hostvars[item].lmod_extra_paths | default([]) | gpuhpc.cluster._as_list + ['/opt/modulefiles', common_modulefiles] }}"
        work_folder: "{{ hostvars[item].nfs_work_folder | default('/work') }}"
      delegate_to: "{{ item }}"
      loop: "{{ _guide_left_out }}"
      # A login host that is down must not keep a node out. Its next run writes the guide.
      ignore_unreachable: true
      when: _guide_facts.cluster is not none and hostvars[item].guide_enabled | default(guide_enabled) | bool

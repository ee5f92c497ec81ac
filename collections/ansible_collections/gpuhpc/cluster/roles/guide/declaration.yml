---
title: Guide
when: _guide_applies
parts:
  records:
    stage: before
    module: guide_facts
    register: _guide_facts
  guide:
    when: _guide_facts.cluster is not none
    module: user_guide
    args:
      facts: "{{ _guide_facts.cluster }}"
      title: "{{ guide_title }}"
      notes: "{{ guide_notes }}"
      folder: "{{ guide_folder }}"
      module_folders: "{{ lmod_extra_paths | default([]) | gpuhpc.cluster._as_list + ['/opt/modulefiles', common_modulefiles] }}"
      work_folder: "{{ nfs_work_folder | default('/work') }}"
    says: the users' guide brought up to date

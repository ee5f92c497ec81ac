---
- name: Name the runfile that a real run installs
  ansible.builtin.debug:
    msg: Would install {{ _nvidia_driver_plan.explanation }}.
  changed_when: true
  when: common_is_check

- name: Fetch, check and run the runfile
  when: not common_is_check
  vars:
    build_store_name: nvidia-runfile
    _nvidia_driver_work: /var/lib/gpuhpc/work/{{ build_store_name }}
  block:
    - name: Make a work folder
      ansible.builtin.file:
        path: "{{ _nvidia_driver_work }}"
        state: directory
        mode: "0755"

    - name: Get the runfile
      ansible.builtin.include_role:
        name: gpuhpc.cluster.build_store
        tasks_from: source
      vars:
        build_store_source: >-
          {{ nvidia_driver_runfile | gpuhpc.cluster._bundled(common_bundle, nvidia_driver_runfile | gpuhpc.cluster._runfile_in_bundle) }}
        build_store_checksum: "{{ nvidia_driver_runfile_checksum | gpuhpc.cluster._bare_checksum }}"
        build_store_checksum_variable: nvidia_driver_runfile_checksum

    - name: Run the runfile
      ansible.builtin.command:
        argv: "{{ ['sh', _nvidia_driver_work ~ '/source'] + _nvidia_driver_plan.runfile_options }}"
      # It unpacks itself there and runs the result, which a hardened /tmp forbids.
      environment:
        TMPDIR: "{{ _nvidia_driver_work }}"
      changed_when: true

    - name: Remove the work folder
      ansible.builtin.file:
        path: "{{ _nvidia_driver_work }}"
        state: absent

- name: Note the new driver
  gpuhpc.cluster.report:
    change: "{{ _nvidia_driver_plan.explanation.partition(',')[0] }} installed"

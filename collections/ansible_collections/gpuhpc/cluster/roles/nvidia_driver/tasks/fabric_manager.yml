---
- name: Install Fabric Manager from NVIDIA's archive
  when: _nvidia_driver_plan.fabric_manager == 'archive'
  block:
    - name: Install what unpacks it
      ansible.builtin.import_tasks: ../../common/tasks/packages.yml
      vars:
        common_packages: [tar, "{{ 'xz-utils' if _common_os.family == 'Debian' else 'xz' }}"]

    - name: Unpack the one of the driver's exact version
      gpuhpc.cluster.nvidia_archives:
        version: "{{ _common_host.driver.version }}"
        components: fabricmanager
        dest: "{{ _nvidia_driver_fabric_manager_home }}"
        mirror: "{{ nvidia_driver_archive_mirror }}"
        bundle: "{{ common_bundle or omit }}"
      environment: "{{ _common_proxy_environment }}"

    - name: Write its unit
      gpuhpc.cluster.managed_file:
        src: nvidia-fabricmanager.service.j2
        dest: "{{ _nvidia_driver_fabric_manager_unit }}"

- name: Take the archive's unit out of the package's way
  ansible.builtin.file:
    path: "{{ _nvidia_driver_fabric_manager_unit }}"
    state: absent
  when: _nvidia_driver_plan.fabric_manager == 'packages'

- name: Let slurmd wait for it
  gpuhpc.cluster.managed_file:
    src: gpuhpc-fabricmanager.conf
    dest: /etc/systemd/system/slurmd.service.d/

- name: Start it before slurmd
  gpuhpc.cluster.managed_file:
    src: fabricmanager/gpuhpc.conf
    dest: /etc/systemd/system/nvidia-fabricmanager.service.d/

# No file counts, because a restart breaks the NVLink traffic of running jobs.
- name: Run it
  gpuhpc.cluster.daemon:
    name: nvidia-fabricmanager
    files: []

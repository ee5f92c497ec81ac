---
# A job's ranks must all have one build, so the hosts change together, while the whole cluster has no running job.
- name: Drain the nodes, unless a job runs
  gpuhpc.cluster.slurm_controller:
    action: close_if_quiet
    hosts: "{{ _build_store_replacing }}"
    reason: "{{ _build_store_reason }}"
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: _build_store_quiet

- name: Leave the old build to the running jobs
  when: _build_store_jobs | length > 0
  block:
    - name: Note that the new build waits
      ansible.builtin.set_fact:
        build_store_waiting: "{{ build_store_name }}"

    - name: Put the waiting build in the summary
      gpuhpc.cluster.report:
        note: a new build of {{ build_store_role }} waits until no job runs
        pending: a new build of {{ build_store_role }} waits until no job runs
        next: site.yml

    - name: Say what the new build waits for
      ansible.builtin.debug:
        msg: >-
          {{ build_store_dest }} keeps its build, because jobs may be using it: {{ _build_store_jobs[:20] | join(', ') }}.
          Run this again when no job runs; `scontrol update PartitionName=NAME State=DOWN` holds new ones back.
      run_once: true

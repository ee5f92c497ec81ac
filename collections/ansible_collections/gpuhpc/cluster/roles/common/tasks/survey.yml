---
# If common_survey.differences is empty afterwards, the play's roles would change nothing.
- name: Read the cluster's records
  gpuhpc.cluster.survey:
    stage: before
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: common_survey_before
  # It holds a credential.
  no_log: true

- name: Compare the host with what the roles declare
  gpuhpc.cluster.survey:
    stage: host
  register: common_survey_host

- name: Compare Slurm with the hosts
  gpuhpc.cluster.survey:
    stage: after
  delegate_to: "{{ common_controller }}"
  run_once: true
  register: common_survey

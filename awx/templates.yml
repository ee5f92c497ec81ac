---
# Import with: awx --conf.format yaml import < awx/templates.yml

# These exist before the import; docs/how-to/awx.md says what they hold. Change the names here if yours differ.
site:
  - &organization {type: organization, name: Default}
  - &project {type: project, name: gpuhpc, organization: *organization}
  - &inventory {type: inventory, name: gpuhpc, organization: *organization}
  - &environment {type: execution_environment, name: gpuhpc}
  - &credential
    type: credential
    name: gpuhpc
    organization: *organization
    credential_type: {type: credential_type, name: Machine, kind: ssh}

# An answer outranks the inventory, and so would a default, even an empty one. So no question has a default.
questions:
  - &wait
    variable: common_wait_seconds
    question_name: Seconds to wait for cloud-init and package locks
    question_description: Empty keeps the inventory's value, or 600.
    type: integer
    min: 0
    max: 86400
    required: false
  - &accept_hardware
    variable: slurm_accept_hardware
    question_name: Nodes whose loss of GPUs or memory you accept
    question_description: Names separated by commas. Their records take the smaller hardware.
    type: text
    min: 1
    max: 65536
    required: false
  - &accept_job_loss
    variable: slurm_accept_job_loss
    question_name: Jobs whose loss you accept
    question_description: The ids that a refused run has named, such as 41,50-52.
    type: text
    min: 1
    max: 65536
    required: false
  - &user
    variable: validate_user
    question_name: User who submits the test jobs
    question_description: Empty keeps the inventory's value, or the credential's user.
    type: text
    min: 1
    max: 256
    required: false
  - &reboot
    variable: common_allow_reboot
    question_name: May hosts without jobs get the current kernel and reboot?
    question_description: Unanswered keeps the inventory's value, or no.
    type: multiplechoice
    choices: ["no", "yes"]
    required: false
  - &replace
    variable: nvidia_driver_replace
    question_name: Replace a GPU driver that is not the chosen one?
    question_description: Only on hosts without jobs. They must then reboot.
    type: multiplechoice
    choices: ["no", "yes"]
    required: false
  - &maintain_wait
    variable: maintain_wait_seconds
    question_name: Seconds to wait for each batch's jobs
    question_description: Empty keeps the inventory's value, or 3600.
    type: integer
    min: 0
    max: 31536000
    required: false
  - &batch_size
    variable: maintain_batch_size
    question_name: Nodes that change at a time
    question_description: Empty means one.
    type: integer
    min: 1
    max: 100000
    required: false
  - &strand
    variable: mig_strand_jobs
    question_name: Go on although queued jobs ask for GPU types that would vanish?
    question_description: Those jobs then wait until someone changes or cancels them.
    type: multiplechoice
    choices: ["no", "yes"]
    required: false
  - &cancel
    variable: maintain_cancel
    question_name: Only undo the drains that an earlier job left?
    question_description: Their changes stay pending.
    type: multiplechoice
    choices: ["no", "yes"]
    required: false
  - &upgrade
    variable: maintain_upgrade
    question_name: What to bring up to date
    question_description: The driver stays in its branch.
    type: multiselect
    choices: [kernel, driver]
    required: false
  - &remove_nodes
    variable: remove_nodes
    question_name: Hosts to remove
    question_description: Names or ranges, separated by commas.
    type: text
    min: 1
    max: 4096
    required: true
  - &remove_wait
    variable: remove_wait_seconds
    question_name: Seconds to wait for their jobs
    question_description: Empty keeps the inventory's value, or 3600.
    type: integer
    min: 0
    max: 31536000
    required: false
  - &remove_strand
    variable: remove_strand_jobs
    question_name: Go on although no other node suits some queued jobs?
    question_description: Those jobs stay queued.
    type: multiplechoice
    choices: ["no", "yes"]
    required: false
  - &uninstall
    variable: uninstall_confirm
    question_name: Stop Slurm on these hosts?
    question_description: Packages and data stay.
    type: multiplechoice
    choices: ["no", "yes"]
    required: true
  - &version
    variable: slurm_build_version
    question_name: Slurm's new version
    question_description: Empty keeps the inventory's value, or the collection's default.
    type: text
    min: 1
    max: 4096
    required: false
  - &backup_folder
    variable: backup_folder
    question_name: The controller's folder for the archive
    question_description: A job's own disk is gone when it ends, so choose one that outlives the controller.
    type: text
    min: 1
    max: 4096
    required: false
  - &restore_file
    variable: restore_file
    question_name: The archive
    question_description: Its path in the job's container. Mount its folder there.
    type: text
    min: 1
    max: 4096
    required: true
  - &end_jobs
    variable: restore_end_jobs
    question_name: End the jobs that started after the backup?
    question_description: Unanswered refuses to.
    type: multiplechoice
    choices: ["no", "yes"]
    required: false
  - &percent
    variable: health_bandwidth_percent
    question_name: Percent of its peers' bandwidth that a node must reach
    question_description: Empty keeps the inventory's value, or 70.
    type: integer
    min: 0
    max: 100
    required: false
  - &fabric_percent
    variable: fabric_test_percent
    question_name: Percent of its peers' rate that a node must reach
    question_description: Empty keeps the inventory's value, or 70.
    type: integer
    min: 0
    max: 100
    required: false
  - &repair_reason
    variable: repair_reason
    question_name: Why the nodes of the limit are taken out
    question_description: Leave it empty to bring them back.
    type: text
    min: 1
    max: 250
    required: false
  - &repair_return
    variable: repair_return
    question_name: Bring the nodes of the limit back?
    question_description: They are brought up to date and validated first.
    type: multiplechoice
    choices: ["no", "yes"]
    required: false
  - &burn_in_seconds
    variable: burn_in_seconds
    question_name: Seconds of load
    question_description: Empty keeps the inventory's value, or 3600.
    type: integer
    min: 1
    max: 9999999
    required: false
  - &nccl
    variable: validate_nccl
    question_name: Run an NCCL all-reduce on each GPU node?
    question_description: NCCL must be installed there.
    type: multiplechoice
    choices: ["no", "yes"]
    required: false
  - &bundle_host
    variable: bundle_host
    question_name: The inventory's host that downloads and keeps the bundle
    question_description: A job's own disk is gone when it ends.
    type: text
    min: 1
    max: 256
    required: true
  - &bundle_dest
    variable: bundle_dest
    question_name: The bundle's folder on that host
    question_description: Empty keeps the inventory's value, or ~/gpuhpc-bundle.
    type: text
    min: 1
    max: 4096
    required: false
  - &saved_output
    variable: slurm_preview_text
    question_name: Output of slurmd -C
    question_description: Paste that of each node, one after another.
    type: textarea
    min: 1
    max: 1000000
    required: true

shared: &job
  job_type: run
  project: *project
  inventory: *inventory
  execution_environment: *environment
  ask_inventory_on_launch: true
  survey_enabled: true

job_templates:
  - <<: *job
    name: gpuhpc preflight
    natural_key: &preflight {type: job_template, name: gpuhpc preflight, organization: *organization}
    description: Lists every blocker and changes nothing.
    playbook: playbooks/preflight.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Preflight, description: "", spec: [*reboot, *replace, *wait]}

  - <<: *job
    name: gpuhpc provision
    natural_key: &provision {type: job_template, name: gpuhpc provision, organization: *organization}
    description: Builds the cluster, or brings it in line with the inventory.
    playbook: site.yml
    ask_limit_on_launch: true
    ask_job_type_on_launch: true
    ask_diff_mode_on_launch: true
    ask_tags_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Provision, description: "", spec: [*reboot, *replace, *accept_hardware, *accept_job_loss, *wait]}

  - <<: *job
    name: gpuhpc validate
    natural_key: &validate {type: job_template, name: gpuhpc validate, organization: *organization}
    description: Proves the cluster with real jobs.
    playbook: playbooks/validate.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Validate, description: "", spec: [*user, *nccl]}

  - <<: *job
    name: gpuhpc maintain
    natural_key: {type: job_template, name: gpuhpc maintain, organization: *organization}
    description: Drains the nodes that have a pending change, waits for their jobs, and applies it.
    playbook: playbooks/maintain.yml
    ask_limit_on_launch: true
    ask_job_type_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Maintain, description: "", spec: [*maintain_wait, *batch_size, *upgrade, *replace, *strand, *accept_job_loss, *reboot, *cancel]}

  - <<: *job
    name: gpuhpc status
    natural_key: {type: job_template, name: gpuhpc status, organization: *organization}
    description: Shows drift, pending reboots and drained nodes, and changes nothing.
    playbook: playbooks/status.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Status, description: "", spec: [*wait]}

  - <<: *job
    name: gpuhpc bandwidth
    natural_key: {type: job_template, name: gpuhpc bandwidth, organization: *organization}
    description: Measures GPU-to-GPU bandwidth on idle nodes, and drains slow ones.
    playbook: playbooks/bandwidth.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Bandwidth, description: "", spec: [*percent]}

  - <<: *job
    name: gpuhpc fabric test
    natural_key: {type: job_template, name: gpuhpc fabric test, organization: *organization}
    description: Runs an all-reduce between pairs of idle nodes, and names the slow ones.
    playbook: playbooks/fabric_test.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Fabric test, description: "", spec: [*fabric_percent]}

  - <<: *job
    name: gpuhpc failover
    natural_key: {type: job_template, name: gpuhpc failover, organization: *organization}
    description: Lets the backup controller take over and the primary take back, under a test job.
    playbook: playbooks/failover.yml
    survey_enabled: false
    related:
      credentials: [*credential]

  - <<: *job
    name: gpuhpc repair
    natural_key: {type: job_template, name: gpuhpc repair, organization: *organization}
    description: Takes the nodes of the limit out of service, or validates and resumes them.
    playbook: playbooks/repair.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Repair, description: "", spec: [*repair_reason, *repair_return]}

  - <<: *job
    name: gpuhpc burn-in
    natural_key: {type: job_template, name: gpuhpc burn-in, organization: *organization}
    description: Loads the GPUs of idle nodes, and takes out those that are slow, hot or wrong.
    playbook: playbooks/burn_in.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Burn-in, description: "", spec: [*burn_in_seconds]}

  - <<: *job
    name: gpuhpc remove
    natural_key: {type: job_template, name: gpuhpc remove, organization: *organization}
    description: Drains hosts, waits for their jobs, and takes them out of the cluster.
    playbook: playbooks/remove.yml
    related:
      credentials: [*credential]
      survey_spec: {name: Remove, description: "", spec: [*remove_nodes, *remove_wait, *remove_strand, *accept_job_loss]}

  - <<: *job
    name: gpuhpc upgrade
    natural_key: {type: job_template, name: gpuhpc upgrade, organization: *organization}
    description: Backs up the controller, and upgrades Slurm.
    playbook: playbooks/upgrade.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Upgrade, description: "", spec: [*version, *wait]}

  - <<: *job
    name: gpuhpc rotate key
    natural_key: {type: job_template, name: gpuhpc rotate key, organization: *organization}
    description: Gives all hosts a new munge key.
    playbook: playbooks/rotate_key.yml
    related:
      credentials: [*credential]
      survey_spec: {name: Rotate key, description: "", spec: [*wait]}

  - <<: *job
    name: gpuhpc backup
    natural_key: {type: job_template, name: gpuhpc backup, organization: *organization}
    description: Packs the controller's records, state, key and database.
    playbook: playbooks/backup.yml
    # A copy in the job's container would be gone when the job ends.
    extra_vars: '{"backup_dest": ""}'
    related:
      credentials: [*credential]
      survey_spec: {name: Backup, description: "", spec: [*backup_folder]}

  - <<: *job
    name: gpuhpc restore
    natural_key: {type: job_template, name: gpuhpc restore, organization: *organization}
    description: Puts a backup on a fresh controller.
    playbook: playbooks/restore.yml
    related:
      credentials: [*credential]
      survey_spec: {name: Restore, description: "", spec: [*restore_file, *end_jobs]}

  - <<: *job
    name: gpuhpc adopt
    natural_key: {type: job_template, name: gpuhpc adopt, organization: *organization}
    description: Backs up someone else's cluster, and takes it over.
    playbook: playbooks/adopt.yml
    related:
      credentials: [*credential]
      survey_spec: {name: Adopt, description: "", spec: [*version, *wait]}

  - <<: *job
    name: gpuhpc uninstall
    natural_key: {type: job_template, name: gpuhpc uninstall, organization: *organization}
    description: Removes the services and holds, and keeps all data.
    playbook: playbooks/uninstall.yml
    ask_limit_on_launch: true
    related:
      credentials: [*credential]
      survey_spec: {name: Uninstall, description: "", spec: [*uninstall]}

  - <<: *job
    name: gpuhpc preview
    natural_key: {type: job_template, name: gpuhpc preview, organization: *organization}
    description: Shows the slurm.conf that saved output would give. Logs in to no host.
    playbook: playbooks/preview.yml
    related:
      survey_spec: {name: Preview, description: "", spec: [*saved_output]}

  - <<: *job
    name: gpuhpc bundle
    natural_key: {type: job_template, name: gpuhpc bundle, organization: *organization}
    description: Gathers every download for an air-gapped cluster.
    playbook: playbooks/bundle.yml
    related:
      credentials: [*credential]
      survey_spec: {name: Bundle, description: "", spec: [*bundle_host, *bundle_dest]}

  - <<: *job
    name: gpuhpc image
    natural_key: {type: job_template, name: gpuhpc image, organization: *organization}
    description: Installs everything on the hosts of slurm_image, and deletes their keys and identity.
    playbook: playbooks/image.yml
    related:
      credentials: [*credential]
      survey_spec: {name: Image, description: "", spec: [*reboot, *wait]}

workflow_job_templates:
  - name: gpuhpc cluster
    natural_key: &workflow {type: workflow_job_template, name: gpuhpc cluster, organization: *organization}
    description: Preflight, provision and validate. It stops at the first that fails.
    organization: *organization
    inventory: *inventory
    ask_inventory_on_launch: true
    ask_limit_on_launch: true
    survey_enabled: true
    related:
      survey_spec: {name: Cluster, description: "", spec: [*reboot, *replace, *accept_hardware, *accept_job_loss, *user, *nccl, *wait]}
      workflow_nodes:
        - identifier: validate
          natural_key: &validate_node {type: workflow_job_template_node, identifier: validate, workflow_job_template: *workflow}
          unified_job_template: *validate
        - identifier: provision
          natural_key: &provision_node {type: workflow_job_template_node, identifier: provision, workflow_job_template: *workflow}
          unified_job_template: *provision
          related: {success_nodes: [*validate_node]}
        - identifier: preflight
          natural_key: {type: workflow_job_template_node, identifier: preflight, workflow_job_template: *workflow}
          unified_job_template: *preflight
          related: {success_nodes: [*provision_node]}

---
restore_file: ""
restore_end_jobs: false
restore_job_id_margin: 100000

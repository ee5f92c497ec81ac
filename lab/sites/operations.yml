---
ctl.example.org:
  hostname: head
login: {}
10.213.77.12:
  hostname: ip-10-213-77-12
  gpus: [l40, l40]
node02.example.org:
  hostname: ubuntu
  gpus: [l40, l40]

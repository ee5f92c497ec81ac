---
# gpuhpc.cluster uses only what comes with ansible-core, so there is nothing to fetch from Galaxy.
collections: []

---
# List this after the site: -i inventories/SITE -i inventories/lab
plugin: lab

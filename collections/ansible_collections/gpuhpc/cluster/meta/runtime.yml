---
# 2.19.1 to 2.19.3 lose `become` in nested imports (ansible/ansible#85855).
# In 2.19.0 the template lookup fails on the error of a variable that it does not use.
requires_ansible: ">=2.19.4"

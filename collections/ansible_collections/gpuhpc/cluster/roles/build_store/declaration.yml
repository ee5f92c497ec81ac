---
parts:
  checksums:
    check: cd {{ build_store_dest | quote }}; {{ _build_store_verify | map('quote') | join(' ') }}

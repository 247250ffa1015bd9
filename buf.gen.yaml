version: v2
clean: true
plugins:
  - local: protoc-gen-es
    out: wire/gen
    opt:
      - target=ts
      - import_extension=js

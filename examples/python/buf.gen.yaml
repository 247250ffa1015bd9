# The same stubs as grpc_tools makes, for a project that uses buf. It needs protoc and grpc_python_plugin on the PATH.
version: v2
inputs:
  - directory: ../../proto
    paths:
      - ../../proto/onceward/v1/admission.proto
      - ../../proto/onceward/v1/provider.proto
plugins:
  - protoc_builtin: python
    out: .
  - local: grpc_python_plugin
    out: .

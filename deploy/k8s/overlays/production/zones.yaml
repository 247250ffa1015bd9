# Spreads each service's replicas over zones as well as machines.
- {
    op: copy,
    from: /spec/template/spec/topologySpreadConstraints/0,
    path: /spec/template/spec/topologySpreadConstraints/1,
  }
- { op: replace, path: /spec/template/spec/topologySpreadConstraints/1/topologyKey, value: topology.kubernetes.io/zone }

# The pipeline of integration.yaml as a Pipe. Apply one of the two.
apiVersion: camel.apache.org/v1
kind: Pipe
metadata:
  name: shop
spec:
  replicas: 2
  traits:
    camel:
      runtimeProvider: plain-quarkus
      # Quarkus 3.31 is the first with Camel 4.17.
      runtimeVersion: 3.31.3
    mount:
      configs: [secret:shop-databases]
    health:
      enabled: true
      livenessProbeEnabled: true
      readinessProbeEnabled: true
    container:
      requestMemory: 512Mi
      limitMemory: 1Gi
  source:
    ref:
      apiVersion: camel.apache.org/v1
      kind: Kamelet
      name: bactrian-postgresql-source
    properties:
      pipeline: shop
      databaseHostname: "{{source.host}}"
      databasePort: "{{source.port}}"
      databaseUser: "{{source.user}}"
      databasePassword: "{{source.password}}"
      databaseDbname: "{{source.database}}"
  sink:
    ref:
      apiVersion: camel.apache.org/v1
      kind: Kamelet
      name: bactrian-jdbc-sink
    properties:
      pipeline: shop
      jdbcUrl: "{{warehouse.url}}"
      username: "{{warehouse.user}}"
      password: "{{warehouse.password}}"
      entity.public.customers.insertConflictStrategy: SKIP
      entity.public.payments.insertConflictStrategy: FAIL

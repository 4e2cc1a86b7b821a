# A pipeline on Camel K 2.9 or later. Its state is in the target, so it needs no volume. The second replica stands by.
apiVersion: camel.apache.org/v1
kind: Integration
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
  flows:
    - route:
        id: shop
        from:
          uri: kamelet:bactrian-postgresql-source
          parameters:
            pipeline: shop
            databaseHostname: "{{source.host}}"
            databasePort: "{{source.port:5432}}"
            databaseUser: "{{source.user}}"
            databasePassword: "RAW({{source.password}})"
            databaseDbname: "{{source.database}}"
          steps:
            - to:
                uri: kamelet:bactrian-jdbc-sink
                parameters:
                  pipeline: shop
                  jdbcUrl: "RAW({{warehouse.url}})"
                  username: "{{warehouse.user}}"
                  password: "RAW({{warehouse.password}})"
                  entity.public.customers.insertConflictStrategy: SKIP
                  entity.public.payments.insertConflictStrategy: FAIL

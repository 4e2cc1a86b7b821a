# The pipeline of strategies.yaml, made of Kamelets.
- route:
    id: kamelets
    from:
      uri: kamelet:bactrian-postgresql-source
      parameters:
        pipeline: kamelets
        databaseHostname: "{{source.host}}"
        databasePort: "{{source.port:5432}}"
        databaseUser: "{{source.user}}"
        databasePassword: "RAW({{source.password}})"
        databaseDbname: "{{source.database}}"
      steps:
        - to:
            uri: kamelet:bactrian-jdbc-sink
            parameters:
              pipeline: kamelets
              jdbcUrl: "RAW({{warehouse.url}})"
              username: "{{warehouse.user}}"
              password: "RAW({{warehouse.password}})"
              entity.public.customers.insertConflictStrategy: SKIP
              entity.public.payments.insertConflictStrategy: FAIL

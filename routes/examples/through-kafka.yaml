# Publishes PostgreSQL's changes to Kafka, and loads them from there. The second route can run in many processes.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: publish
    from:
      uri: bactrian:debezium-postgres:publish
      parameters:
        databaseHostname: "{{source.host}}"
        databasePort: "{{source.port:5432}}"
        databaseUser: "{{source.user}}"
        databasePassword: "{{source.password}}"
        databaseDbname: "{{source.database}}"
      steps:
        - to:
            uri: bactrian:kafka:{{kafka.prefix}}
            parameters:
              brokers: "{{kafka.brokers}}"
              topicPartitions: 4
              stateStore: warehouse
- route:
    id: load
    from:
      uri: bactrian:kafka:{{kafka.prefix}}.*
      parameters:
        brokers: "{{kafka.brokers}}"
      steps:
        - to:
            uri: bactrian:jdbc:warehouse
            parameters:
              # The topics may not exist yet.
              allowUnknownEntities: true
              entity.public.customers.insertConflictStrategy: SKIP
              entity.public.payments.insertConflictStrategy: FAIL

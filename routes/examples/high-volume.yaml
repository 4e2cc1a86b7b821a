# Writes with four threads and the target's bulk loader. Orders change often, so only their net changes are written.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: volume
    from:
      uri: bactrian:debezium-postgres:volume
      parameters:
        databaseHostname: "{{source.host}}"
        databasePort: "{{source.port:5432}}"
        databaseUser: "{{source.user}}"
        databasePassword: "{{source.password}}"
        databaseDbname: "{{source.database}}"
      steps:
        - to:
            uri: bactrian:jdbc:warehouse
            parameters:
              applyMode: BULK
              applyThreads: 4
              entity.public.orders.applyMode: BATCH_OPTIMIZED

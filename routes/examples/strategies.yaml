# Replicates PostgreSQL into a SQL database, with one strategy for each table.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: shop
    from:
      uri: bactrian:debezium-postgres:shop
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
              insertConflictStrategy: UPSERT
              entity.public.customers.insertConflictStrategy: SKIP
              entity.public.payments.insertConflictStrategy: FAIL

# Replicates the tables that Db2 captures into a SQL database.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: from-db2
    from:
      uri: bactrian:debezium-db2:from-db2
      parameters:
        databaseHostname: "{{source.host}}"
        databasePort: "{{source.port:50000}}"
        databaseUser: "{{source.user}}"
        databasePassword: "{{source.password}}"
        databaseDbname: "{{source.database}}"
      steps:
        - to: bactrian:jdbc:warehouse

# Replicates one schema of an Oracle database into a SQL database.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: from-oracle
    from:
      uri: bactrian:debezium-oracle:from-oracle
      parameters:
        databaseHostname: "{{source.host}}"
        databasePort: "{{source.port:1521}}"
        databaseUser: "{{source.user}}"
        databasePassword: "{{source.password}}"
        databaseDbname: "{{source.database}}"
        tableIncludeList: SHOP\..*
      steps:
        - to: bactrian:jdbc:warehouse

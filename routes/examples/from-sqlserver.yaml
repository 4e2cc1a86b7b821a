# Replicates SQL Server into a SQL database, with a snapshot that takes no locks. It needs ALLOW_SNAPSHOT_ISOLATION.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: from-sqlserver
    from:
      uri: bactrian:debezium-sqlserver:from-sqlserver
      parameters:
        databaseHostname: "{{source.host}}"
        databasePort: "{{source.port:1433}}"
        databaseUser: "{{source.user}}"
        databasePassword: "{{source.password}}"
        databaseNames: "{{source.database}}"
        snapshotIsolationMode: snapshot
      steps:
        - to: bactrian:jdbc:warehouse

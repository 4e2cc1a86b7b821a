# Never stops for a conflict: each is recorded in bactrian_exceptions, and someone is told.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: tolerant
    from:
      uri: bactrian:debezium-postgres:tolerant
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
              insertConflictStrategy: SKIP
              updateMissingStrategy: SKIP
              deleteMissingStrategy: SKIP
              notifyUri: direct:alerts
- route:
    id: alerts
    from:
      uri: direct:alerts
      steps:
        - to: "{{alerts.uri:log:alerts}}"

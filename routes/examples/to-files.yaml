# Writes PostgreSQL's changes as JSON Lines files, in a folder for each table. aws2-s3: or ftp: goes in the same place.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: to-files
    from:
      uri: bactrian:debezium-postgres:to-files
      parameters:
        databaseHostname: "{{source.host}}"
        databasePort: "{{source.port:5432}}"
        databaseUser: "{{source.user}}"
        databasePassword: "{{source.password}}"
        databaseDbname: "{{source.database}}"
      steps:
        - to:
            uri: bactrian:file:{{changes.folder}}
            parameters:
              stateStore: warehouse

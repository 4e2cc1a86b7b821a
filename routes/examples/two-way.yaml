# Keeps two databases equal while both are written. The higher version wins, and east wins a tie.
- beans:
    - name: east
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{east.url}}"
        username: "{{east.user}}"
        password: "{{east.password}}"
    - name: west
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{west.url}}"
        username: "{{west.user}}"
        password: "{{west.password}}"
- route:
    id: east-to-west
    from:
      uri: bactrian:debezium-postgres:east
      parameters:
        databaseHostname: "{{east.host}}"
        databasePort: "{{east.port:5432}}"
        databaseUser: "{{east.user}}"
        databasePassword: "{{east.password}}"
        databaseDbname: "{{east.database}}"
        tableIncludeList: public.stock
      steps:
        - to:
            uri: bactrian:jdbc:west
            parameters:
              versionColumn: version
              onEqualVersion: INCOMING
              updateMissingStrategy: SKIP
- route:
    id: west-to-east
    from:
      uri: bactrian:debezium-postgres:west
      parameters:
        databaseHostname: "{{west.host}}"
        databasePort: "{{west.port:5432}}"
        databaseUser: "{{west.user}}"
        databasePassword: "{{west.password}}"
        databaseDbname: "{{west.database}}"
        tableIncludeList: public.stock
      steps:
        - to:
            uri: bactrian:jdbc:east
            parameters:
              versionColumn: version
              onEqualVersion: EXISTING
              updateMissingStrategy: SKIP

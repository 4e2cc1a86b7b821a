# Replicates MySQL or MariaDB into a SQL database. An entity's name there begins with its database.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: from-mysql
    from:
      uri: bactrian:debezium-mysql:from-mysql
      parameters:
        databaseHostname: "{{source.host}}"
        databasePort: "{{source.port:3306}}"
        databaseUser: "{{source.user}}"
        databasePassword: "{{source.password}}"
        databaseIncludeList: "{{source.database}}"
      steps:
        - to:
            uri: bactrian:jdbc:warehouse
            parameters:
              entity.{{source.database}}.customers.insertConflictStrategy: SKIP
              entity.{{source.database}}.payments.insertConflictStrategy: FAIL

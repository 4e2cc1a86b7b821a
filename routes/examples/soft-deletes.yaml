# Keeps deleted rows and marks them, and notes which source transaction last changed each row.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: history
    from:
      uri: bactrian:debezium-postgres:history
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
              onDelete.deleted: "true"
              onInsert.changed_by: "${header.transactionId}"
              onUpdate.changed_by: "${header.transactionId}"

# Replicates one region's customers, and no other table.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: eu-customers
    from:
      uri: bactrian:debezium-postgres:eu-customers
      parameters:
        databaseHostname: "{{source.host}}"
        databasePort: "{{source.port:5432}}"
        databaseUser: "{{source.user}}"
        databasePassword: "{{source.password}}"
        databaseDbname: "{{source.database}}"
        tableIncludeList: public.customers
      steps:
        - to:
            uri: bactrian:jdbc:warehouse
            parameters:
              # A customer who moves to another region is deleted, and one who moves here is inserted.
              entity.public.customers.where: "${body[region]} == 'EU'"

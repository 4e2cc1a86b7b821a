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
        - split:
            simple: "${body}"
            steps:
              # A delete carries only its key. One for a row that was never copied is ignored.
              # A row that moves to another region keeps its last EU values in the target.
              - filter:
                  simple: "${body.operation} == 'DELETE' || ${body.row[region]} == 'EU'"
                  steps:
                    - to: bactrian:jdbc:warehouse

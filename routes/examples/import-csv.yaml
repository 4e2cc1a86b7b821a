# An ordinary route with no change source: it imports CSV files, and keeps the customers that the table already has.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: import-csv
    from:
      uri: file:{{import.folder}}
      steps:
        - unmarshal:
            csv:
              useMaps: true
        - to:
            uri: bactrian:jdbc:warehouse
            parameters:
              table: customers
              insertConflictStrategy: SKIP
        - log: "${header.CamelBactrianInserted} inserted, skipped ${header.CamelBactrianSkippedKeys}"

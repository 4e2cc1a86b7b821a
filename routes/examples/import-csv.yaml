# An ordinary route with no change source: it imports CSV files, and keeps the customers that the table already has.
# Set charset, delimiter and dateFormat (such as d.M.yyyy) to what your files have. A refused file moves to .failed.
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
      parameters:
        moveFailed: .failed
        charset: UTF-8
      steps:
        - unmarshal:
            csv:
              useOrderedMaps: true
              delimiter: ","
              ignoreSurroundingSpaces: true
              allowMissingColumnNames: true
        - to:
            uri: bactrian:jdbc:warehouse
            parameters:
              table: customers
              insertConflictStrategy: SKIP
              dateFormat: ISO
        - log: "${header.CamelBactrianInserted} inserted, skipped ${header.CamelBactrianSkippedKeys}"

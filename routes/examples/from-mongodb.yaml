# Replicates a MongoDB database into a SQL database. Each collection becomes a table of ids and JSON documents.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: from-mongodb
    from:
      uri: bactrian:debezium-mongodb:from-mongodb
      parameters:
        mongodbConnectionString: "{{mongodb.uri}}"
        databaseIncludeList: "{{mongodb.database}}"
      steps:
        - to: bactrian:jdbc:warehouse

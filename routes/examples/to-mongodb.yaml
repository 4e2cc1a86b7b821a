# Replicates PostgreSQL into a MongoDB replica set, with a collection for each table and its key as _id.
- route:
    id: to-mongodb
    from:
      uri: bactrian:debezium-postgres:to-mongodb
      parameters:
        databaseHostname: "{{source.host}}"
        databasePort: "{{source.port:5432}}"
        databaseUser: "{{source.user}}"
        databasePassword: "{{source.password}}"
        databaseDbname: "{{source.database}}"
      steps:
        - to:
            uri: bactrian:mongodb:warehouse
            parameters:
              connectionUriString: "RAW({{mongodb.uri}})"
              database: "{{mongodb.database}}"
              entity.public.customers.insertConflictStrategy: SKIP

apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-cosmosdb-sink
  labels:
    camel.apache.org/kamelet.type: sink
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian Cosmos DB Sink
    description: >-
      Writes a pipeline's changes into Azure Cosmos DB for NoSQL, with a container for each table. The pipeline's
      state is kept in a SQL database. Every other option of bactrian:azure-cosmosdb is taken as a property too.
    type: object
    required: [pipeline, database, databaseEndpoint, accountKey, stateJdbcUrl, stateUsername, statePassword]
    properties:
      pipeline:
        title: Pipeline
        description: The pipeline's name, the same at its source and at its sink. Its state is stored under it.
        type: string
        example: shop
      database:
        title: Database
        description: The database that gets the containers.
        type: string
      databaseEndpoint:
        title: Endpoint
        description: The account's URI.
        type: string
        example: "https://127.0.0.1:8081"
      accountKey:
        title: Account key
        description: A read-write key of the account.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      stateJdbcUrl:
        title: State database
        description: >-
          The JDBC URL of the database that keeps the pipeline's position and backlog. Add its driver to the
          integration's dependencies.
        type: string
        example: "jdbc:postgresql://state/bactrian"
      stateUsername:
        title: State user
        description: A user who may create the bactrian_ tables there.
        type: string
      statePassword:
        title: State password
        description: That user's password.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      insertConflictStrategy:
        title: Duplicate key
        description: >-
          What happens when an insert meets a key that the target holds. UPSERT overwrites the row, SKIP keeps it, and
          FAIL stops that table.
        type: string
        enum: [UPSERT, SKIP, FAIL]
        default: UPSERT
      updateMissingStrategy:
        title: Update of a missing row
        description: What happens when an update finds no row.
        type: string
        enum: [INSERT, SKIP, FAIL]
        default: INSERT
      deleteMissingStrategy:
        title: Delete of a missing row
        description: What happens when a delete finds no row. IGNORE only counts it.
        type: string
        enum: [IGNORE, SKIP, FAIL]
        default: IGNORE
      onTruncate:
        title: Truncate
        description: What happens when a source table is truncated.
        type: string
        enum: [APPLY, SKIP, FAIL]
        default: APPLY
      outageTimeout:
        title: Outage timeout
        description: How long an outage is waited out before the pipeline fails. By default for ever.
        type: string
        example: 10m
      backlogLimit:
        title: Backlog limit
        description: The size of the stopped tables' backlog at which the whole pipeline waits.
        type: string
        default: 10GB
      notifyUri:
        title: Notifications
        description: A Camel endpoint that gets every notification.
        type: string
        example: "log:bactrian"
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      scheme:
        title: Component
        description: >-
          The name of the Bactrian component. It is a property because Camel K refuses a literal scheme that its
          catalog lacks.
        type: string
        default: bactrian
  dependencies:
    - camel:kamelet
    - camel:jdbc
    - camel:azure-cosmosdb
    - mvn:com.zaxxer:HikariCP:7.0.2
    - mvn:io.bactrian:camel-bactrian:0.1.0-SNAPSHOT
  template:
    beans:
      - name: state
        type: "#class:com.zaxxer.hikari.HikariDataSource"
        properties:
          jdbcUrl: "{{stateJdbcUrl}}"
          username: "{{stateUsername}}"
          password: "{{statePassword}}"
    from:
      uri: kamelet:source
      steps:
        - to:
            uri: "{{scheme}}:azure-cosmosdb:{{database}}"
            parameters:
              stateStore: "{{state}}"
              optionsFrom: "{{routeId}}"
              optionsExcept: scheme,database,stateJdbcUrl,stateUsername,statePassword

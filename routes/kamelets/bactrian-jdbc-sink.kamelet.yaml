apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-jdbc-sink
  labels:
    camel.apache.org/kamelet.type: sink
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian JDBC Sink
    description: >-
      Writes a pipeline's changes into a SQL database exactly once, and keeps its state there, so the pod needs no
      disk. Set an option for one table as the property entity.<name>.<option>. Every other option of bactrian:jdbc is
      taken as a property too.
    type: object
    required: [pipeline, jdbcUrl, username, password]
    properties:
      pipeline:
        title: Pipeline
        description: The pipeline's name, the same at its source and at its sink. Its state is stored under it.
        type: string
        example: shop
      jdbcUrl:
        title: JDBC URL
        description: The URL of the target database. Add its driver to the integration's dependencies.
        type: string
        example: "jdbc:postgresql://warehouse/dw"
      username:
        title: User
        description: A user who may write the tables, and create the bactrian_ tables.
        type: string
      password:
        title: Password
        description: The user's password.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      maximumPoolSize:
        title: Connections
        description: The most connections to the target. It must be at least applyThreads + 3.
        type: integer
        default: 10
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
      applyMode:
        title: Apply mode
        description: >-
          How rows are written: in place, as each key's net change, or through the target's bulk loader.
        type: string
        enum: [TRANSACTIONAL, BATCH_OPTIMIZED, BULK]
        default: TRANSACTIONAL
      applyThreads:
        title: Threads
        description: How many threads write.
        type: integer
        default: 1
      table:
        title: Table
        description: The target table. By default the source table's name, in the connection's default schema.
        type: string
        example: "${schema}_${table}"
      createTables:
        title: Create tables
        description: Whether a missing table is created.
        type: boolean
        default: true
      schemaEvolution:
        title: New columns
        description: What happens when the source has a column that the target lacks.
        type: string
        enum: [ADD_COLUMNS, FAIL, IGNORE]
        default: ADD_COLUMNS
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
    - mvn:com.zaxxer:HikariCP:7.0.2
    - mvn:io.bactrian:camel-bactrian:0.1.0-SNAPSHOT
  template:
    beans:
      - name: target
        type: "#class:com.zaxxer.hikari.HikariDataSource"
        properties:
          jdbcUrl: "{{jdbcUrl}}"
          username: "{{username}}"
          password: "{{password}}"
          maximumPoolSize: "{{maximumPoolSize}}"
    from:
      uri: kamelet:source
      steps:
        - to:
            uri: "{{scheme}}:jdbc:{{target}}"
            parameters:
              optionsFrom: "{{routeId}}"
              optionsExcept: scheme,jdbcUrl,username,password,maximumPoolSize

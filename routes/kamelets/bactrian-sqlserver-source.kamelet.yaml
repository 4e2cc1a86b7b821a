apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-sqlserver-source
  labels:
    camel.apache.org/kamelet.type: source
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian SQL Server Source
    description: >-
      Copies the tables of a SQL Server database, then streams their changes from its change tables. The body is a
      ChangeBatch, for a Bactrian sink of the same pipeline. Every other option of bactrian:debezium-sqlserver is
      taken as a property too.
    type: object
    required: [pipeline, databaseHostname, databaseUser, databasePassword, databaseNames]
    properties:
      pipeline:
        title: Pipeline
        description: The pipeline's name, the same at its source and at its sink. Its state is stored under it.
        type: string
        example: shop
      databaseHostname:
        title: Host
        description: The host of the SQL Server server.
        type: string
      databasePort:
        title: Port
        description: The server's port.
        type: integer
        default: 1433
      databaseUser:
        title: User
        description: A user who may read the tables and their change tables.
        type: string
      databasePassword:
        title: Password
        description: The user's password.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      databaseNames:
        title: Database
        description: The one database to replicate, with change data capture enabled.
        type: string
      tableIncludeList:
        title: Tables
        description: >-
          Regular expressions for the tables to replicate, as schema.table, separated by commas. By default all.
        type: string
        example: dbo.orders,dbo.customers
      tableExcludeList:
        title: Excluded tables
        description: Regular expressions for the tables to leave out, separated by commas.
        type: string
      columnExcludeList:
        title: Excluded columns
        description: >-
          Regular expressions for the columns to leave out, as schema.table.column, separated by commas.
        type: string
      additionalProperties.database.trustServerCertificate:
        title: Trust any certificate
        description: >-
          The driver encrypts, and checks the server's certificate. Set this to true for a self-signed one.
        type: boolean
        default: false
      snapshotIsolationMode:
        title: Snapshot isolation
        description: What the snapshot locks and promises. The start-up log says what each choice means.
        type: string
        enum: [read_uncommitted, read_committed, repeatable_read, snapshot, exclusive]
        default: repeatable_read
      snapshotMode:
        title: Snapshot
        description: Whether the existing rows are copied before the changes are streamed.
        type: string
        enum: [initial, no_data, when_needed, always]
        default: initial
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
    - camel:debezium-sqlserver
    - mvn:io.bactrian:camel-bactrian:0.1.0-SNAPSHOT
  template:
    from:
      uri: "{{scheme}}:debezium-sqlserver:{{pipeline}}"
      parameters:
        optionsFrom: "{{routeId}}"
        optionsExcept: scheme
      steps:
        - to: kamelet:sink

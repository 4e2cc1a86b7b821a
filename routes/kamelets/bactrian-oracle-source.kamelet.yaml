apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-oracle-source
  labels:
    camel.apache.org/kamelet.type: source
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian Oracle Source
    description: >-
      Copies the tables of an Oracle database, then streams their changes with LogMiner. The body is a ChangeBatch,
      for a Bactrian sink of the same pipeline. Every other option of bactrian:debezium-oracle is taken as a property
      too.
    type: object
    required: [pipeline, databaseHostname, databaseUser, databasePassword, databaseDbname]
    properties:
      pipeline:
        title: Pipeline
        description: The pipeline's name, the same at its source and at its sink. Its state is stored under it.
        type: string
        example: shop
      databaseHostname:
        title: Host
        description: The host of the Oracle server.
        type: string
      databasePort:
        title: Port
        description: The server's port.
        type: integer
        default: 1521
      databaseUser:
        title: User
        description: A user with LogMiner's privileges.
        type: string
      databasePassword:
        title: Password
        description: The user's password.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      databaseDbname:
        title: Database
        description: The database, or the container database.
        type: string
      databasePdbName:
        title: Pluggable database
        description: The pluggable database that holds the tables, if there is one.
        type: string
      tableIncludeList:
        title: Tables
        description: >-
          Regular expressions for the tables to replicate, as schema.table, separated by commas. By default all.
        type: string
        example: SHOP.ORDERS,SHOP.CUSTOMERS
      tableExcludeList:
        title: Excluded tables
        description: Regular expressions for the tables to leave out, separated by commas.
        type: string
      columnExcludeList:
        title: Excluded columns
        description: >-
          Regular expressions for the columns to leave out, as schema.table.column, separated by commas.
        type: string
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
    - camel:debezium-oracle
    - mvn:io.bactrian:camel-bactrian:0.1.0-SNAPSHOT
  template:
    from:
      uri: "{{scheme}}:debezium-oracle:{{pipeline}}"
      parameters:
        optionsFrom: "{{routeId}}"
        optionsExcept: scheme
      steps:
        - to: kamelet:sink

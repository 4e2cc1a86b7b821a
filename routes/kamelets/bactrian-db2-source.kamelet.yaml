apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-db2-source
  labels:
    camel.apache.org/kamelet.type: source
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian Db2 Source
    description: >-
      Copies the tables of a Db2 database, then streams their changes from its capture tables. The body is a
      ChangeBatch, for a Bactrian sink of the same pipeline. Every other option of bactrian:debezium-db2 is taken as a
      property too.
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
        description: The host of the Db2 server.
        type: string
      databasePort:
        title: Port
        description: The server's port.
        type: integer
        default: 50000
      databaseUser:
        title: User
        description: A user who may read the tables and their capture tables.
        type: string
      databasePassword:
        title: Password
        description: The user's password.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      databaseDbname:
        title: Database
        description: The database to replicate.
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
    # Camel Quarkus has no extension for Db2, and the connector brings no driver.
    - mvn:org.apache.camel:camel-debezium-db2:4.17.0
    - mvn:com.ibm.db2:jcc:11.5.9.0
    - mvn:io.bactrian:camel-bactrian:0.1.0-SNAPSHOT
  template:
    from:
      uri: "{{scheme}}:debezium-db2:{{pipeline}}"
      parameters:
        optionsFrom: "{{routeId}}"
        optionsExcept: scheme
      steps:
        - to: kamelet:sink

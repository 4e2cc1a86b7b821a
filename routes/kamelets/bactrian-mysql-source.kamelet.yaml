apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-mysql-source
  labels:
    camel.apache.org/kamelet.type: source
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian MySQL Source
    description: >-
      Copies the tables of a MySQL or MariaDB server, then streams their changes from the binary log. The body is a
      ChangeBatch, for a Bactrian sink of the same pipeline. Every other option of bactrian:debezium-mysql is taken as
      a property too.
    type: object
    required: [pipeline, databaseHostname, databaseUser, databasePassword]
    properties:
      pipeline:
        title: Pipeline
        description: The pipeline's name, the same at its source and at its sink. Its state is stored under it.
        type: string
        example: shop
      databaseHostname:
        title: Host
        description: The host of the MySQL or MariaDB server.
        type: string
      databasePort:
        title: Port
        description: The server's port.
        type: integer
        default: 3306
      databaseUser:
        title: User
        description: A user with the SELECT, RELOAD, REPLICATION SLAVE and REPLICATION CLIENT privileges.
        type: string
      databasePassword:
        title: Password
        description: The user's password.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      databaseIncludeList:
        title: Databases
        description: Regular expressions for the databases to replicate, separated by commas. By default all.
        type: string
        example: shop
      tableIncludeList:
        title: Tables
        description: >-
          Regular expressions for the tables to replicate, as database.table, separated by commas. By default all.
        type: string
        example: shop.orders,shop.customers
      tableExcludeList:
        title: Excluded tables
        description: Regular expressions for the tables to leave out, separated by commas.
        type: string
      columnExcludeList:
        title: Excluded columns
        description: >-
          Regular expressions for the columns to leave out, as database.table.column, separated by commas.
        type: string
      snapshotLockingMode:
        title: Snapshot locking
        description: >-
          Whether the snapshot takes a global read lock while it reads the schemas. With none, a schema change
          meanwhile is unsafe.
        type: string
        enum: [minimal, extended, none]
        default: minimal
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
    - camel:debezium-mysql
    - mvn:com.mysql:mysql-connector-j:9.5.0
    - mvn:io.bactrian:camel-bactrian:0.1.0-SNAPSHOT
  template:
    from:
      uri: "{{scheme}}:debezium-mysql:{{pipeline}}"
      parameters:
        optionsFrom: "{{routeId}}"
        optionsExcept: scheme
      steps:
        - to: kamelet:sink

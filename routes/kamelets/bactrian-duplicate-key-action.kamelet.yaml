apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-duplicate-key-action
  labels:
    camel.apache.org/kamelet.type: action
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian Duplicate Key Action
    description: >-
      Inserts the body into a table, and decides what a duplicate key means. The body is a map, a list of maps, such
      JSON or Debezium's envelope, and goes on with headers that count what happened. It keeps no state and creates
      nothing.
    type: object
    required: [jdbcUrl, username, password, table]
    properties:
      jdbcUrl:
        title: JDBC URL
        description: The URL of the target database. Add its driver to the integration's dependencies.
        type: string
        example: "jdbc:postgresql://warehouse/dw"
      username:
        title: User
        description: A user who may read and write the table.
        type: string
      password:
        title: Password
        description: The user's password.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      table:
        title: Table
        description: The table to insert into.
        type: string
        example: customers
      keyColumns:
        title: Key
        description: The columns that identify a row, separated by commas. By default the table's primary key.
        type: string
        example: id
      insertConflictStrategy:
        title: Duplicate key
        description: >-
          What happens when the table holds the key. UPSERT overwrites the row, SKIP keeps it, and FAIL writes nothing
          of the message and throws DuplicateKeyException.
        type: string
        enum: [UPSERT, SKIP, FAIL]
        default: UPSERT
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
    from:
      uri: kamelet:source
      steps:
        - to:
            uri: "{{scheme}}:jdbc:{{target}}"
            parameters:
              optionsFrom: "{{routeId}}"
              optionsExcept: scheme,jdbcUrl,username,password

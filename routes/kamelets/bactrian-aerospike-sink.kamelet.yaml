apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-aerospike-sink
  labels:
    camel.apache.org/kamelet.type: sink
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian Aerospike Sink
    description: >-
      Writes a pipeline's changes into an Aerospike namespace, with a set for each table. The pipeline's state is kept
      in a SQL database. Every other option of bactrian:aerospike is taken as a property too.
    type: object
    required: [pipeline, hosts, namespace, stateJdbcUrl, stateUsername, statePassword]
    properties:
      pipeline:
        title: Pipeline
        description: The pipeline's name, the same at its source and at its sink. Its state is stored under it.
        type: string
        example: shop
      hosts:
        title: Hosts
        description: Seed nodes with their ports, separated by commas.
        type: string
        example: "127.0.0.1:3000"
      namespace:
        title: Namespace
        description: The namespace that gets the sets.
        type: string
      username:
        title: User
        description: The user who writes.
        type: string
      password:
        title: Password
        description: That user's password.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      durableDeletes:
        title: Durable deletes
        description: Whether a delete outlasts a cold restart. The Community Edition needs false.
        type: boolean
        default: true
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
    - mvn:com.aerospike:aerospike-client-jdk8:9.2.0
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
            uri: "{{scheme}}:aerospike:{{hosts}}/{{namespace}}"
            parameters:
              stateStore: "{{state}}"
              optionsFrom: "{{routeId}}"
              optionsExcept: scheme,hosts,namespace,stateJdbcUrl,stateUsername,statePassword

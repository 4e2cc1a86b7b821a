apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-ravendb-sink
  labels:
    camel.apache.org/kamelet.type: sink
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian RavenDB Sink
    description: >-
      Writes a pipeline's changes into a RavenDB database, with a collection for each table. The pipeline's state is
      kept in a SQL database. Every other option of bactrian:ravendb is taken as a property too.
    type: object
    required: [pipeline, url, database, stateJdbcUrl, stateUsername, statePassword]
    properties:
      pipeline:
        title: Pipeline
        description: The pipeline's name, the same at its source and at its sink. Its state is stored under it.
        type: string
        example: shop
      url:
        title: URL
        description: A node. For https, set client to a DocumentStore bean that has the certificate.
        type: string
        example: "http://127.0.0.1:8080"
      database:
        title: Database
        description: The database that gets the collections. It must exist.
        type: string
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
    - mvn:net.ravendb:ravendb:6.0.2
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
            uri: "{{scheme}}:ravendb:{{url}}/{{database}}"
            parameters:
              stateStore: "{{state}}"
              optionsFrom: "{{routeId}}"
              optionsExcept: scheme,url,database,stateJdbcUrl,stateUsername,statePassword

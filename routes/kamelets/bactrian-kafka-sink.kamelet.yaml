apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-kafka-sink
  labels:
    camel.apache.org/kamelet.type: sink
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian Kafka Sink
    description: >-
      Writes a pipeline's changes to Kafka as Debezium's JSON, with a topic for each table. Every other option of
      bactrian:kafka is taken as a property too.
    type: object
    required: [pipeline, prefix, brokers, stateJdbcUrl, stateUsername, statePassword]
    properties:
      pipeline:
        title: Pipeline
        description: The pipeline's name, the same at its source and at its sink. Its state is stored under it.
        type: string
        example: shop
      prefix:
        title: Topic prefix
        description: What stands before the table's name in a topic's.
        type: string
        example: shop
      brokers:
        title: Brokers
        description: "The brokers to start from, as host:port, separated by commas."
        type: string
        example: "kafka:9092"
      securityProtocol:
        title: Security protocol
        description: How the brokers are reached.
        type: string
        enum: [PLAINTEXT, SSL, SASL_PLAINTEXT, SASL_SSL]
      saslMechanism:
        title: SASL mechanism
        description: How the client logs in.
        type: string
        example: SCRAM-SHA-512
      saslJaasConfig:
        title: JAAS configuration
        description: The login module, with the user and the password.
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
      topicPartitions:
        title: Partitions
        description: The partitions of a topic that is created. By default the broker's number.
        type: integer
        example: 8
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
    - camel:kafka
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
            uri: "{{scheme}}:kafka:{{prefix}}"
            parameters:
              stateStore: "{{state}}"
              optionsFrom: "{{routeId}}"
              optionsExcept: scheme,prefix,stateJdbcUrl,stateUsername,statePassword

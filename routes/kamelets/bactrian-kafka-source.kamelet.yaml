apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-kafka-source
  labels:
    camel.apache.org/kamelet.type: source
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian Kafka Source
    description: >-
      Reads Debezium's JSON from Kafka. Several replicas share the partitions. The body is a ChangeBatch, for a
      Bactrian sink of the same pipeline. Every other option of bactrian:kafka is taken as a property too.
    type: object
    required: [pipeline, topics, brokers]
    properties:
      pipeline:
        title: Pipeline
        description: The pipeline's name, the same at its source and at its sink. Its state is stored under it.
        type: string
        example: shop
      topics:
        title: Topics
        description: The topics, separated by commas. A star stands for any text.
        type: string
        example: "shop.*"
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
    - mvn:io.bactrian:camel-bactrian:0.1.0-SNAPSHOT
  template:
    from:
      uri: "{{scheme}}:kafka:{{topics}}"
      parameters:
        optionsFrom: "{{routeId}}"
        optionsExcept: scheme,topics
      steps:
        - to: kamelet:sink

apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-mongodb-source
  labels:
    camel.apache.org/kamelet.type: source
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian MongoDB Source
    description: >-
      Copies the collections of a MongoDB replica set, then streams their changes from a change stream. The body is a
      ChangeBatch, for a Bactrian sink of the same pipeline. Every other option of bactrian:debezium-mongodb is taken
      as a property too.
    type: object
    required: [pipeline, mongodbConnectionString]
    properties:
      pipeline:
        title: Pipeline
        description: The pipeline's name, the same at its source and at its sink. Its state is stored under it.
        type: string
        example: shop
      mongodbConnectionString:
        title: Connection string
        description: Where the replica set is. It may hold the user and the password.
        type: string
        example: "mongodb://shop:27017/?replicaSet=rs0"
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      mongodbUser:
        title: User
        description: A user who may read the collections and their change stream.
        type: string
      mongodbPassword:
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
      collectionIncludeList:
        title: Collections
        description: >-
          Regular expressions for the collections to replicate, as database.collection, separated by commas. By
          default all.
        type: string
        example: shop.orders
      collectionExcludeList:
        title: Excluded collections
        description: Regular expressions for the collections to leave out, separated by commas.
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
    - camel:debezium-mongodb
    - mvn:io.bactrian:camel-bactrian:0.1.0-SNAPSHOT
  template:
    from:
      uri: "{{scheme}}:debezium-mongodb:{{pipeline}}"
      parameters:
        optionsFrom: "{{routeId}}"
        optionsExcept: scheme
      steps:
        - to: kamelet:sink

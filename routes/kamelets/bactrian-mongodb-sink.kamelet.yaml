apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: bactrian-mongodb-sink
  labels:
    camel.apache.org/kamelet.type: sink
  annotations:
    camel.apache.org/provider: Bactrian
    camel.apache.org/kamelet.group: Bactrian
spec:
  definition:
    title: Bactrian MongoDB Sink
    description: >-
      Writes a pipeline's changes into MongoDB, with a collection for each table. A replica set keeps the state too,
      so the pod needs no disk. Set an option for one table as the property entity.<name>.<option>. Every other option
      of bactrian:mongodb is taken as a property too.
    type: object
    required: [pipeline, connectionUriString, database]
    properties:
      pipeline:
        title: Pipeline
        description: The pipeline's name, the same at its source and at its sink. Its state is stored under it.
        type: string
        example: shop
      connectionUriString:
        title: Connection string
        description: Where the server is, with the user and the password.
        type: string
        example: "mongodb://warehouse:27017/?replicaSet=rs0"
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      database:
        title: Database
        description: The database that gets the collections.
        type: string
      insertConflictStrategy:
        title: Duplicate key
        description: >-
          What happens when an insert meets a key that the target holds. UPSERT overwrites the row, SKIP keeps it, and
          FAIL stops that table.
        type: string
        enum: [UPSERT, SKIP, FAIL]
        default: UPSERT
      updateMissingStrategy:
        title: Update of a missing row
        description: What happens when an update finds no row.
        type: string
        enum: [INSERT, SKIP, FAIL]
        default: INSERT
      deleteMissingStrategy:
        title: Delete of a missing row
        description: What happens when a delete finds no row. IGNORE only counts it.
        type: string
        enum: [IGNORE, SKIP, FAIL]
        default: IGNORE
      documentKey:
        title: Document key
        description: Whether a row's key becomes the document's _id, or stays in ordinary fields.
        type: string
        enum: [ID, FIELDS]
        default: ID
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
    - camel:mongodb
    - mvn:io.bactrian:camel-bactrian:0.1.0-SNAPSHOT
  template:
    from:
      uri: kamelet:source
      steps:
        - to:
            uri: "{{scheme}}:mongodb:{{pipeline}}"
            parameters:
              optionsFrom: "{{routeId}}"
              optionsExcept: scheme

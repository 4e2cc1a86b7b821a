# Merges the orders of two databases into one table, whose key is the region and the source's key.
- beans:
    - name: warehouse
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{warehouse.url}}"
        username: "{{warehouse.user}}"
        password: "{{warehouse.password}}"
- route:
    id: orders-eu
    from:
      uri: bactrian:debezium-postgres:orders-eu
      parameters:
        databaseHostname: "{{eu.host}}"
        databasePort: "{{eu.port:5432}}"
        databaseUser: "{{eu.user}}"
        databasePassword: "{{eu.password}}"
        databaseDbname: "{{eu.database}}"
        tableIncludeList: public.orders
      steps:
        - to:
            uri: bactrian:jdbc:warehouse
            parameters:
              table: all_orders
              constant.origin: EU
- route:
    id: orders-us
    from:
      uri: bactrian:debezium-postgres:orders-us
      parameters:
        databaseHostname: "{{us.host}}"
        databasePort: "{{us.port:5432}}"
        databaseUser: "{{us.user}}"
        databasePassword: "{{us.password}}"
        databaseDbname: "{{us.database}}"
        tableIncludeList: public.orders
      steps:
        - to:
            uri: bactrian:jdbc:warehouse
            parameters:
              table: all_orders
              constant.origin: US

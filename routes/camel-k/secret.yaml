# The connection details that integration.yaml and pipe.yaml refer to.
apiVersion: v1
kind: Secret
metadata:
  name: shop-databases
stringData:
  shop.properties: |
    source.host=shop
    source.port=5432
    source.user=cdc
    source.password=change-me
    source.database=shop
    warehouse.url=jdbc:postgresql://warehouse/dw
    warehouse.user=loader
    warehouse.password=change-me

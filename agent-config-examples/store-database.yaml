# The shop has no Redis: its locks go in the database that it already has.
store:
  url: ${DB_URL:-jdbc:postgresql://127.0.0.1:5432/shop}   # or jdbc:mariadb: or jdbc:mysql:
  username: ${DB_USER}
  password: ${DB_PASSWORD}
  driver: ${DB_DRIVER:-lib/postgresql.jar}
  timeout: ${DB_TIMEOUT:-2s}
rules:
  - method: com.acme.shop.Inventory#reserve
    name: stock
    key: sku
    wait: 30s

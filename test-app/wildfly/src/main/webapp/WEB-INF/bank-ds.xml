<?xml version="1.0" encoding="UTF-8"?>
<datasources xmlns="http://www.jboss.org/ironjacamar/schema">
  <datasource jndi-name="java:/jdbc/bank" pool-name="bank">
    <connection-url>${bank.url}</connection-url>
    <driver>${bank.driver}</driver>
  </datasource>
</datasources>

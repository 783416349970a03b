<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="http://xmlns.jcp.org/xml/ns/persistence" version="2.1">
  <persistence-unit name="bank">
    <class>com.acme.persistence.jpa.Account</class>
    <class>com.acme.persistence.jpa.Customer</class>
    <class>com.acme.persistence.jpa.Entry</class>
    <class>com.acme.persistence.jpa.Limits</class>
    <exclude-unlisted-classes>true</exclude-unlisted-classes>
    <validation-mode>NONE</validation-mode>
  </persistence-unit>
</persistence>

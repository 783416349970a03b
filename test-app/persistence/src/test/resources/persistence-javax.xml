<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="http://xmlns.jcp.org/xml/ns/persistence" version="2.1">
  <persistence-unit name="bank">
    <class>com.acme.persistence.jpa.Account</class>
    <class>com.acme.persistence.jpa.Customer</class>
    <class>com.acme.persistence.jpa.Entry</class>
    <class>com.acme.persistence.jpa.Limits</class>
    <class>com.acme.persistence.jpa.Folder</class>
    <class>com.acme.persistence.jpa.Basket</class>
    <class>com.acme.persistence.jpa.Basket$ItemsAsText</class>
    <class>com.acme.persistence.jpa.HibernateMappingCases$Scan</class>
    <class>com.acme.persistence.jpa.HibernateMappingCases$DynamicAccount</class>
    <class>com.acme.persistence.jpa.HibernateMappingCases$Search</class>
    <exclude-unlisted-classes>true</exclude-unlisted-classes>
    <validation-mode>NONE</validation-mode>
  </persistence-unit>
</persistence>

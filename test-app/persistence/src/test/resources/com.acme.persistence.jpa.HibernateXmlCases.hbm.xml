<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE hibernate-mapping PUBLIC "-//Hibernate/Hibernate Mapping DTD 3.0//EN"
  "http://www.hibernate.org/dtd/hibernate-mapping-3.0.dtd">
<hibernate-mapping default-access="field">
  <class name="com.acme.persistence.jpa.HibernateXmlCases$Invoice" table="invoice">
    <id name="id"/>
    <property name="total"/>
    <property name="doubled" formula="total * 2"/>
    <any name="payer" id-type="long" meta-type="string">
      <meta-value value="account" class="com.acme.persistence.jpa.Account"/>
      <meta-value value="customer" class="com.acme.persistence.jpa.Customer"/>
      <column name="payer_kind"/>
      <column name="payer_id"/>
    </any>
    <idbag name="remarks" table="remark">
      <collection-id column="id" type="long">
        <generator class="increment"/>
      </collection-id>
      <key column="invoice_id"/>
      <element column="words" type="string"/>
    </idbag>
    <join table="invoice_delivery" optional="true">
      <key column="invoice_id"/>
      <property name="address"/>
    </join>
  </class>
</hibernate-mapping>

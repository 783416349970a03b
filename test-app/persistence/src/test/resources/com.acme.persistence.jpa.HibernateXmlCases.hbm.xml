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

  <class name="com.acme.persistence.jpa.HibernateXmlCases$Payment" table="remittance">
    <id name="id"/>
    <natural-id mutable="true">
      <property name="reference"/>
    </natural-id>
    <property name="amount"/>
    <properties name="origin">
      <property name="bank"/>
    </properties>
    <set name="subjects" table="payment_subject">
      <key column="payment_id"/>
      <many-to-any id-type="long" meta-type="string">
        <meta-value value="account" class="com.acme.persistence.jpa.Account"/>
        <meta-value value="customer" class="com.acme.persistence.jpa.Customer"/>
        <column name="kind"/>
        <column name="subject_id"/>
      </many-to-any>
    </set>
    <joined-subclass name="com.acme.persistence.jpa.HibernateXmlCases$CardPayment" table="card_payment">
      <key column="id"/>
      <property name="card"/>
      <dynamic-component name="extras">
        <property name="terminal" type="string"/>
      </dynamic-component>
    </joined-subclass>
  </class>

  <class name="com.acme.persistence.jpa.HibernateXmlCases$Document" abstract="true">
    <id name="id"/>
    <property name="pages"/>
    <union-subclass name="com.acme.persistence.jpa.HibernateXmlCases$Contract" table="contract"/>
  </class>

  <class name="com.acme.persistence.jpa.HibernateXmlCases$Total" mutable="false">
    <subselect>select account_id as id, count(*) as entries from entry group by account_id</subselect>
    <id name="id"/>
    <property name="entries"/>
  </class>

  <class entity-name="Counter" table="counter">
    <id name="id" type="long"/>
    <property name="hits" type="long"/>
  </class>
</hibernate-mapping>

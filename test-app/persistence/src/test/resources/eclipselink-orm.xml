<?xml version="1.0" encoding="UTF-8"?>
<entity-mappings xmlns="http://www.eclipse.org/eclipselink/xsds/persistence/orm" version="2.5">
  <entity class="com.acme.persistence.jpa.ReadOnlyEntityCases$AccountSummary" read-only="true"/>
  <entity class="com.acme.persistence.jpa.EclipseLinkCriteriaCases$Coupon">
    <additional-criteria>
      <criteria>this.used = false</criteria>
    </additional-criteria>
  </entity>
</entity-mappings>

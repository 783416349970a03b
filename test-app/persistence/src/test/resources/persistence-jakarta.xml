<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <persistence-unit name="bank">
    <class>com.acme.persistence.jpa.Account</class>
    <class>com.acme.persistence.jpa.Customer</class>
    <class>com.acme.persistence.jpa.Entry</class>
    <class>com.acme.persistence.jpa.Limits</class>
    <class>com.acme.persistence.jpa.Folder</class>
    <class>com.acme.persistence.jpa.Basket</class>
    <class>com.acme.persistence.jpa.Basket$ItemsAsText</class>
    <class>com.acme.persistence.jpa.Playlist</class>
    <class>com.acme.persistence.jpa.Track</class>
    <class>com.acme.persistence.jpa.Tour</class>
    <class>com.acme.persistence.jpa.Tour$Concert</class>
    <class>com.acme.persistence.jpa.Tour$Venue</class>
    <class>com.acme.persistence.jpa.ReadOnlyEntityCases$AccountSummary</class>
    <class>com.acme.persistence.jpa.ReadOnlyEntityCases$Posting</class>
    <class>com.acme.persistence.jpa.Subscription</class>
    <class>com.acme.persistence.jpa.Subscription$TopicsAsText</class>
    <class>com.acme.persistence.jpa.Subscription$SaltedKeywords</class>
    <class>com.acme.persistence.jpa.HibernateAssociationCases$Parcel</class>
    <class>com.acme.persistence.jpa.HibernateAssociationCases$Label</class>
    <class>com.acme.persistence.jpa.HibernateAssociationCases$Depot</class>
    <class>com.acme.persistence.jpa.HibernateAssociationCases$Receipt</class>
    <class>com.acme.persistence.jpa.HibernateAssociationCases$Locker</class>
    <class>com.acme.persistence.jpa.HibernateAssociationCases$Shelf</class>
    <class>com.acme.persistence.jpa.HibernateAssociationCases$Handover</class>
    <class>com.acme.persistence.jpa.HibernateAssociationCases$Signature</class>
    <class>com.acme.persistence.jpa.HibernateCollectionCases$Route</class>
    <class>com.acme.persistence.jpa.HibernateAssociationCases$Balance</class>
    <class>com.acme.persistence.jpa.HibernateMappingCases$Scan</class>
    <class>com.acme.persistence.jpa.HibernateMappingCases$DynamicAccount</class>
    <class>com.acme.persistence.jpa.HibernateMappingCases$Search</class>
    <class>com.acme.persistence.jpa.HibernateMappingCases$EnhancedAccount</class>
    <exclude-unlisted-classes>true</exclude-unlisted-classes>
    <validation-mode>NONE</validation-mode>
  </persistence-unit>
</persistence>
